from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveillance", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="progress", name="seq", field=models.BigIntegerField(default=0)
        ),
    ]
