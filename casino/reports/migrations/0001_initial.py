from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream",
                        "seq",
                        "line",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("line", models.IntegerField()),
                ("shift", models.IntegerField(db_index=True)),
                ("at", models.DateTimeField()),
                ("kind", models.TextField()),
                ("member", models.BigIntegerField(null=True)),
                ("table", models.BigIntegerField(null=True)),
                ("round", models.BigIntegerField(null=True)),
                ("player", models.BigIntegerField(null=True)),
                ("amount", models.BigIntegerField(null=True)),
                ("detail", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="ReportFile",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "shift",
                        "name",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("shift", models.IntegerField()),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="BankMove",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream",
                        "first_seq",
                        "seat",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("first_seq", models.BigIntegerField()),
                ("seat", models.IntegerField()),
                ("table", models.BigIntegerField()),
                ("shift", models.IntegerField()),
                ("at", models.DateTimeField()),
                ("round", models.BigIntegerField(null=True)),
                ("player", models.BigIntegerField()),
                ("brought_forward", models.BigIntegerField(default=0)),
                ("put_up", models.BigIntegerField(default=0)),
                ("coups", models.IntegerField(default=0)),
                ("won", models.BigIntegerField(default=0)),
                ("commission", models.BigIntegerField(default=0)),
                ("taken_out", models.BigIntegerField(default=0)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(fields=["stream", "seq"], name="bankmove_origin"),
                    models.Index(fields=["shift"], name="bankmove_shift"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream",
                        "seq",
                        "line",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("line", models.IntegerField()),
                ("shift", models.IntegerField()),
                ("at", models.DateTimeField()),
                ("type", models.TextField()),
                ("figure", models.TextField()),
                ("amount", models.BigIntegerField()),
                ("table", models.BigIntegerField(null=True)),
                ("round", models.BigIntegerField(null=True)),
                ("dealer", models.BigIntegerField(null=True)),
                ("player", models.BigIntegerField(null=True)),
                ("cashier", models.BigIntegerField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["shift", "figure"], name="entry_shift"),
                    models.Index(fields=["player", "figure"], name="entry_player"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream",
                        "seat",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("seat", models.IntegerField()),
                ("person", models.BigIntegerField(null=True)),
                ("since", models.DateTimeField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["stream", "seq"], name="presence_origin")],
            },
        ),
        migrations.CreateModel(
            name="ReportSet",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("stored_seq", models.BigIntegerField()),
                ("stored_at", models.DateTimeField()),
                ("hash", models.TextField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["stream", "seq"], name="reportset_origin")],
            },
        ),
        migrations.CreateModel(
            name="SignOff",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "shift",
                        "role",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("shift", models.IntegerField()),
                ("role", models.TextField()),
                ("member", models.BigIntegerField()),
                ("at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["stream", "seq"], name="signoff_origin")],
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                ("stream", models.TextField()),
                ("seq", models.BigIntegerField()),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "stream",
                        "shift",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("shift", models.IntegerField()),
                ("balances", models.JSONField()),
            ],
            options={
                "abstract": False,
                "indexes": [models.Index(fields=["stream", "seq"], name="standing_origin")],
            },
        ),
    ]
