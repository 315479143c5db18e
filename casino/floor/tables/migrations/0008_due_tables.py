from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0007_timed_at"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["status", "shift"], name="table_shift"),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("needs_shoe", True)), fields=["id"], name="table_needs_shoe"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("deadline__isnull", False)),
                fields=["deadline"],
                name="table_deadline",
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("next_round_at__isnull", False)),
                fields=["next_round_at"],
                name="table_next_round",
            ),
        ),
    ]
