import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(blank=True, max_length=255, verbose_name="owner's id"),
                ),
                ("mbid", models.CharField(blank=True, max_length=36, verbose_name="MBID")),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="address")),
                ("name_key", models.TextField(editable=False)),
                ("search_key", models.TextField(editable=False)),
                (
                    "edited_fields",
                    models.JSONField(
                        default=list,
                        editable=False,
                        help_text="Fields that an editor set. Imports leave them.",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("album", "Album"), ("song", "Song")], editable=False, max_length=5
                    ),
                ),
                (
                    "key",
                    models.TextField(
                        editable=False,
                        help_text="The owner's id, or else the names that the item first had.",
                        verbose_name="exported id",
                    ),
                ),
                ("title", models.CharField(max_length=500)),
                ("isrc", models.CharField(blank=True, max_length=12, verbose_name="ISRC")),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("disc_number", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("track_number", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("duration", models.FloatField(blank=True, help_text="In seconds.", null=True)),
                (
                    "cover_url",
                    models.URLField(blank=True, max_length=2000, verbose_name="cover address"),
                ),
                (
                    "cover",
                    models.FileField(
                        blank=True,
                        editable=False,
                        help_text="A resized JPEG in storage.",
                        upload_to="covers",
                    ),
                ),
                ("license", models.CharField(blank=True, max_length=500, verbose_name="licence")),
                ("credit", models.CharField(blank=True, max_length=500)),
                (
                    "hidden",
                    models.BooleanField(
                        default=False, help_text="Off the site and out of every list."
                    ),
                ),
                (
                    "tags_revision",
                    models.BigIntegerField(
                        default=0,
                        editable=False,
                        help_text="When an editor last changed the item's tags.",
                    ),
                ),
                (
                    "album",
                    models.ForeignKey(
                        blank=True,
                        limit_choices_to={"kind": "album"},
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="songs",
                        to="catalog.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "input",
                    models.CharField(
                        choices=[
                            ("items", "Items"),
                            ("tags", "Tags"),
                            ("ratings", "Ratings"),
                            ("audio", "Audio"),
                        ],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.BigIntegerField(default=0)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Scan",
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
                    "path",
                    models.TextField(
                        blank=True,
                        help_text="Empty for a scan of the files that tables have named.",
                        verbose_name="folder",
                    ),
                ),
                (
                    "counts",
                    models.JSONField(default=dict, help_text="How many files had each outcome."),
                ),
                (
                    "problems",
                    models.JSONField(
                        default=list, help_text="Each a path, and what is wrong with it."
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Artist",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(blank=True, max_length=255, verbose_name="owner's id"),
                ),
                ("mbid", models.CharField(blank=True, max_length=36, verbose_name="MBID")),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="address")),
                ("name_key", models.TextField(editable=False)),
                ("search_key", models.TextField(editable=False)),
                (
                    "edited_fields",
                    models.JSONField(
                        default=list,
                        editable=False,
                        help_text="Fields that an editor set. Imports leave them.",
                    ),
                ),
                ("name", models.CharField(max_length=500)),
                (
                    "is_nobody",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="“Various Artists”, “Unknown” and the like.",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merged",
                        to="catalog.artist",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="catalog.item",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="artist",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="items",
                to="catalog.artist",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="merged_into",
            field=models.ForeignKey(
                editable=False,
                help_text="The item that took this one's place. It is never itself a merged one.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="merged",
                to="catalog.item",
            ),
        ),
        migrations.CreateModel(
            name="AudioFile",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField(unique=True)),
                ("size", models.BigIntegerField(default=0)),
                (
                    "modified",
                    models.BigIntegerField(default=0, help_text="In nanoseconds since 1970."),
                ),
                (
                    "missing",
                    models.BooleanField(default=False, help_text="The last scan did not find it."),
                ),
                (
                    "error",
                    models.TextField(blank=True, help_text="Why the file could not be analysed."),
                ),
                ("duration", models.FloatField(blank=True, help_text="In seconds.", null=True)),
                (
                    "digest",
                    models.CharField(
                        blank=True,
                        help_text="Of the audio, so that a new tag does not change it.",
                        max_length=32,
                    ),
                ),
                ("labels", models.JSONField(default=dict, help_text="What its tags said.")),
                (
                    "named_by_table",
                    models.BooleanField(
                        default=False,
                        help_text="A table gave the file its song, so its tags are not used.",
                    ),
                ),
                ("features", models.BinaryField(default=b"", help_text="Little-endian float32.")),
                ("features_version", models.PositiveSmallIntegerField(default=0)),
                (
                    "clip",
                    models.CharField(
                        blank=True, help_text="Its name in storage, once made.", max_length=100
                    ),
                ),
                (
                    "song",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="audio_files",
                        to="catalog.item",
                    ),
                ),
            ],
            options={
                "verbose_name": "music file",
            },
        ),
        migrations.CreateModel(
            name="Album",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("catalog.item",),
        ),
        migrations.CreateModel(
            name="Song",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("catalog.item",),
        ),
        migrations.CreateModel(
            name="Listener",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "external_id",
                    models.CharField(max_length=255, unique=True, verbose_name="owner's id"),
                ),
                (
                    "user",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="listener",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutsideId",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=255, unique=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outside_ids",
                        to="catalog.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Play",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("played_at", models.DateTimeField()),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timed_plays",
                        to="catalog.item",
                    ),
                ),
                (
                    "listener",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plays",
                        to="catalog.listener",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "value",
                    models.FloatField(
                        blank=True,
                        help_text="From 0 to 100. It overrides plays.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("plays", models.PositiveIntegerField(db_default=0, default=0)),
                (
                    "edited",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        editable=False,
                        help_text="The value was set or removed by hand, so imports leave it.",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="catalog.item",
                    ),
                ),
                (
                    "listener",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="catalog.listener",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("key", models.TextField(editable=False, unique=True)),
                ("search_key", models.TextField(editable=False)),
                (
                    "kind",
                    models.CharField(
                        blank=True, help_text="Such as genre or instrument.", max_length=50
                    ),
                ),
                (
                    "ignored",
                    models.BooleanField(
                        default=False, help_text="Kept, but neither shown nor scored."
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        help_text="Set on an alias, which no item carries. It never points to another alias.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="catalog.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TagId",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.CharField(max_length=255, unique=True)),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ids",
                        to="catalog.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TagVote",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tag_votes",
                        to="catalog.item",
                    ),
                ),
                (
                    "listener",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tag_votes",
                        to="catalog.listener",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="catalog.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TagWeight",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                (
                    "edited",
                    models.FloatField(
                        blank=True,
                        help_text="An editor's weight; 0 removes.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "imported",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "votes",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="The count that the imported weight was made from.",
                        null=True,
                    ),
                ),
                (
                    "derived",
                    models.FloatField(
                        editable=False,
                        help_text="On an album, the mean over its tagged songs.",
                        null=True,
                    ),
                ),
                (
                    "weight",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Coalesce(
                            "edited", "imported", "derived"
                        ),
                        output_field=models.FloatField(null=True),
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tag_weights",
                        to="catalog.item",
                    ),
                ),
                (
                    "tag",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="weights",
                        to="catalog.tag",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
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
                    "files",
                    models.JSONField(
                        default=list, help_text="Each file's own name and its name in storage."
                    ),
                ),
                ("has_files", models.BooleanField(default=True)),
                ("options", models.JSONField(default=dict)),
                ("outcome", models.JSONField(default=dict, help_text="The report.")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by",
                    ),
                ),
            ],
            options={
                "verbose_name": "import",
            },
        ),
        migrations.AddIndex(
            model_name="artist",
            index=models.Index(fields=["name_key"], name="catalog_art_name_ke_39e1a4_idx"),
        ),
        migrations.AddIndex(
            model_name="artist",
            index=models.Index(fields=["mbid"], name="catalog_art_mbid_e1d69e_idx"),
        ),
        migrations.AddConstraint(
            model_name="artist",
            constraint=models.UniqueConstraint(
                models.F("external_id"),
                condition=models.Q(("external_id", ""), _negated=True),
                name="one_artist_per_id",
                violation_error_message="Another artist has this id.",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["kind", "id"], name="catalog_ite_kind_ef1500_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["kind", "name_key"], name="catalog_ite_kind_ad0c56_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["mbid"], name="catalog_ite_mbid_53dea7_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["isrc"], name="catalog_ite_isrc_14f80d_idx"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("kind", "key"), name="one_item_per_key"),
        ),
        migrations.AddIndex(
            model_name="audiofile",
            index=models.Index(fields=["digest"], name="catalog_aud_digest_344439_idx"),
        ),
        migrations.AddConstraint(
            model_name="play",
            constraint=models.UniqueConstraint(
                fields=("listener", "item", "played_at"), name="one_play"
            ),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(
                fields=("item", "listener"), name="one_rating_per_listener"
            ),
        ),
        migrations.AddConstraint(
            model_name="tagvote",
            constraint=models.UniqueConstraint(
                fields=("item", "tag", "listener"), name="one_vote_per_tag"
            ),
        ),
        migrations.AddConstraint(
            model_name="tagweight",
            constraint=models.UniqueConstraint(fields=("item", "tag"), name="one_weight_per_tag"),
        ),
    ]
