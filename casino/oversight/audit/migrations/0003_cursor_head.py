from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_signed")]

    operations = [
        migrations.AddField(model_name="cursor", name="head", field=models.TextField(default="")),
    ]
