import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import similarity.models.methods


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Method",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=100)),
                (
                    "algorithm",
                    models.CharField(
                        choices=similarity.models.methods.algorithm_choices, max_length=30
                    ),
                ),
                (
                    "level",
                    models.CharField(choices=[("album", "Album"), ("song", "Song")], max_length=5),
                ),
                ("params", models.JSONField(blank=True, default=dict, verbose_name="parameters")),
                ("daily", models.BooleanField(default=True, verbose_name="in the daily run")),
                (
                    "checked_at",
                    models.DateTimeField(
                        editable=False,
                        help_text="When the lists were last known to be up to date.",
                        null=True,
                    ),
                ),
                (
                    "held_until",
                    models.DateTimeField(
                        editable=False,
                        help_text="After a rollback, no run starts itself before this.",
                        null=True,
                    ),
                ),
            ],
            options={
                "ordering": ["slug"],
            },
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("waiting", "Waiting for its parts"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0, help_text="From 0 to 1.")),
                ("step", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                (
                    "heartbeat",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When it was last sent, or its worker last answered.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "most_items",
                    models.PositiveIntegerField(
                        default=10000,
                        help_text="A larger catalogue is sampled down to this many items, by whole artists.",
                        validators=[django.core.validators.MinValueValidator(100)],
                        verbose_name="sample",
                    ),
                ),
                (
                    "split",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Another number deals the listeners into other folds."
                    ),
                ),
                (
                    "most_rated",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Draw the paper’s figures from this many of the most-rated items.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(2)],
                    ),
                ),
                ("findings", models.JSONField(default=dict, editable=False)),
                (
                    "tag",
                    models.ForeignKey(
                        blank=True,
                        help_text="Draw the paper’s figures from the items with this tag.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.tag",
                    ),
                ),
                (
                    "methods",
                    models.ManyToManyField(
                        blank=True,
                        help_text="With none, those of the daily run.",
                        related_name="+",
                        to="similarity.method",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("similar-albums", "Similar albums"),
                            ("related-albums", "Related albums"),
                            ("similar-songs", "Similar songs"),
                        ],
                        max_length=20,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "method",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="placements",
                        to="similarity.method",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("waiting", "Waiting for its parts"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0, help_text="From 0 to 1.")),
                ("step", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                (
                    "heartbeat",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When it was last sent, or its worker last answered.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "recipe",
                    models.JSONField(help_text="The method's algorithm, level and parameters."),
                ),
                (
                    "revisions",
                    models.JSONField(
                        default=dict, help_text="The revisions of the inputs it read."
                    ),
                ),
                (
                    "snapshot",
                    models.CharField(
                        blank=True, help_text="Its arrays in storage.", max_length=100
                    ),
                ),
                ("item_count", models.PositiveIntegerField(default=0, verbose_name="items")),
                ("list_count", models.PositiveIntegerField(default=0, verbose_name="lists")),
                (
                    "coverage",
                    models.FloatField(
                        default=0,
                        help_text="The share of items among the first ten shown for any other.",
                    ),
                ),
                (
                    "method",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="similarity.method",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Neighbor",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "exact",
                    models.BinaryField(help_text="The plain ranking, as EXACT_ENTRY records."),
                ),
                (
                    "shown",
                    models.BinaryField(
                        help_text="The best that may be shown, as SHOWN_ENTRY records."
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="neighbors",
                        to="similarity.run",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="method",
            name="current",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="current_of",
                to="similarity.run",
            ),
        ),
        migrations.AddField(
            model_name="method",
            name="previous",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="previous_of",
                to="similarity.run",
            ),
        ),
        migrations.CreateModel(
            name="Shard",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("waiting", "Waiting for its parts"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0, help_text="From 0 to 1.")),
                ("step", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                (
                    "heartbeat",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When it was last sent, or its worker last answered.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("start", models.PositiveIntegerField()),
                ("stop", models.PositiveIntegerField()),
                (
                    "listed",
                    models.BinaryField(
                        default=b"", help_text="The rows among its first ten, as int32."
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shards",
                        to="similarity.run",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Unlisted",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "item",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="unlisted",
                        to="similarity.run",
                    ),
                ),
            ],
            options={
                "verbose_name": "unlisted album",
            },
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(choices=[("pin", "Pin"), ("block", "Block")], max_length=5),
                ),
                (
                    "place",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("similar-albums", "Similar albums"),
                            ("related-albums", "Related albums"),
                            ("similar-songs", "Similar songs"),
                        ],
                        help_text="Leave it empty for every list.",
                        max_length=20,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="overrides",
                        to="catalog.item",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
            ],
            options={
                "verbose_name": "pin or block",
                "verbose_name_plural": "pins and blocks",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("source", "target", "place"), name="one_override"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                models.F("method"),
                condition=models.Q(("state__in", ("queued", "running", "waiting"))),
                name="one_run_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="neighbor",
            constraint=models.UniqueConstraint(fields=("run", "source"), name="one_list_per_run"),
        ),
    ]
