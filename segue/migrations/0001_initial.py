import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Edit",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                (
                    "by",
                    models.CharField(
                        help_text="A name, which outlives its account.",
                        max_length=150,
                        verbose_name="who",
                    ),
                ),
                ("summary", models.TextField(verbose_name="what")),
                ("details", models.JSONField(default=list, help_text="A line for each change.")),
                (
                    "permission",
                    models.CharField(help_text="What it took, and an undo takes.", max_length=100),
                ),
                (
                    "changes",
                    models.JSONField(
                        default=dict, help_text="By model: each row's key, before, after."
                    ),
                ),
                ("undoable", models.BooleanField(default=False)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                ("undone_by", models.CharField(blank=True, max_length=150)),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "name",
                    models.CharField(
                        db_index=True, help_text="Such as catalog.item:7.", max_length=100
                    ),
                ),
                (
                    "edit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="subjects",
                        to="segue.edit",
                    ),
                ),
            ],
            options={
                "default_permissions": [],
            },
        ),
    ]
