import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import listening.models.studies
import listening.models.trials


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("similarity", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "seat",
                    models.PositiveIntegerField(
                        help_text="It decides the queries and the lists' places."
                    ),
                ),
                (
                    "rehearsal",
                    models.BooleanField(
                        default=False, help_text="An editor's try. It never counts."
                    ),
                ),
                (
                    "liking",
                    models.CharField(
                        choices=[("yes", "Yes"), ("no", "No"), ("unsure", "Not sure")],
                        max_length=6,
                        verbose_name="likes the music",
                    ),
                ),
                (
                    "completion_code",
                    models.CharField(
                        default=listening.models.trials.new_completion_code, max_length=9
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Query",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lists",
                    models.JSONField(
                        default=list, help_text="Ids of stimuli, a list for each arm."
                    ),
                ),
                (
                    "attention",
                    models.BooleanField(
                        default=False,
                        help_text="List 0 is the query itself, and the others are random.",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "queries",
            },
        ),
        migrations.CreateModel(
            name="Stimulus",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(verbose_name="exported id")),
                ("title", models.TextField()),
                ("artist", models.TextField(blank=True)),
                ("license", models.TextField(blank=True, verbose_name="licence")),
                ("credit", models.TextField(blank=True)),
                ("url", models.TextField(blank=True, verbose_name="address")),
                (
                    "clip",
                    models.CharField(blank=True, help_text="Its name in storage.", max_length=100),
                ),
            ],
            options={
                "verbose_name_plural": "stimuli",
            },
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField(help_text="From 1.")),
                (
                    "order",
                    models.JSONField(
                        help_text="The index of the arm in each place, from the first."
                    ),
                ),
                (
                    "secret",
                    models.CharField(
                        default=listening.models.trials.new_secret, editable=False, max_length=32
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="listening.participant",
                    ),
                ),
                (
                    "query",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="trials",
                        to="listening.query",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="query",
            name="stimulus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="listening.stimulus",
            ),
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        help_text="Participants see it, so it should name no method.",
                        max_length=200,
                    ),
                ),
                (
                    "design",
                    models.CharField(
                        choices=[
                            ("playlists", "Blind playlist test"),
                            ("survey", "Random-song survey"),
                        ],
                        editable=False,
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        editable=False,
                        max_length=6,
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=listening.models.studies.new_code,
                        editable=False,
                        max_length=12,
                        unique=True,
                    ),
                ),
                (
                    "seed",
                    models.BigIntegerField(
                        default=listening.models.studies.new_seed, editable=False
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[("album", "Album"), ("song", "Song")],
                        default="song",
                        max_length=5,
                        verbose_name="lists of",
                    ),
                ),
                (
                    "with_random",
                    models.BooleanField(default=True, verbose_name="add a random list"),
                ),
                (
                    "list_length",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "same_artist",
                    models.BooleanField(
                        default=False,
                        help_text="A familiar voice can win a vote for a list that is otherwise no closer.",
                        verbose_name="keep the query's artist",
                    ),
                ),
                (
                    "varied",
                    models.BooleanField(
                        default=True,
                        help_text="As on the site: two per artist, two per album, and one version of a recording.",
                        verbose_name="vary the lists",
                    ),
                ),
                (
                    "curated",
                    models.BooleanField(default=True, verbose_name="apply pins and blocks"),
                ),
                (
                    "pool_size",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="How many to keep, by their number of listeners. Leave it empty to keep all.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(2)],
                        verbose_name="only the most rated",
                    ),
                ),
                (
                    "query_count",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="queries to sample",
                    ),
                ),
                (
                    "participants_wanted",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="No conclusion is drawn until this many have finished.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "trial_count",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="trials per participant",
                    ),
                ),
                (
                    "attention_trials",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Extra trials in which one list is the query itself, over and over.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(5),
                        ],
                    ),
                ),
                (
                    "titles_shown",
                    models.BooleanField(
                        default=False,
                        help_text="For a catalogue with no audio. The methods stay hidden.",
                        verbose_name="show titles instead of playing clips",
                    ),
                ),
                (
                    "seconds_to_hear",
                    models.PositiveSmallIntegerField(
                        default=3,
                        help_text="How long a clip must play to count as heard. With 0, nobody has to listen.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(30),
                        ],
                    ),
                ),
                (
                    "consent",
                    models.TextField(
                        default="Taking part is voluntary. We record your answers, when you gave them, and how long you played each clip. We do not record your name or your network address. A cookie remembers your place.\n\nThe answers may be published, with nothing that identifies you. You can stop at any time, and withdraw to have your answers deleted.",
                        verbose_name="consent text",
                    ),
                ),
                (
                    "liking_question",
                    models.CharField(
                        blank=True,
                        help_text="A yes-or-no question. If empty, it asks whether they like the pool's music.",
                        max_length=200,
                    ),
                ),
                (
                    "listed",
                    models.BooleanField(
                        default=False,
                        help_text="Otherwise only people who are given the link can find it.",
                        verbose_name="invite the site's visitors",
                    ),
                ),
                (
                    "record",
                    models.JSONField(
                        default=dict,
                        editable=False,
                        help_text="What was true of the catalogue at preparation.",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("prepared_at", models.DateTimeField(editable=False, null=True)),
                ("opened_at", models.DateTimeField(editable=False, null=True)),
                (
                    "filled_at",
                    models.DateTimeField(
                        editable=False,
                        help_text="When the last of the wanted participants finished.",
                        null=True,
                    ),
                ),
                ("closed_at", models.DateTimeField(editable=False, null=True)),
                (
                    "chosen_queries",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Leave it empty to sample from the pool.",
                        related_name="+",
                        to="catalog.item",
                    ),
                ),
                (
                    "methods",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Two to five, counting the random list.",
                        related_name="+",
                        to="similarity.method",
                    ),
                ),
                (
                    "pool_tag",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.tag",
                        verbose_name="only this tag",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "studies",
            },
        ),
        migrations.AddField(
            model_name="stimulus",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="stimuli",
                to="listening.study",
            ),
        ),
        migrations.AddField(
            model_name="query",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="queries",
                to="listening.study",
            ),
        ),
        migrations.CreateModel(
            name="Preparation",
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
                    "opens",
                    models.BooleanField(default=False, help_text="Whether the study then opens."),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="preparation",
                        to="listening.study",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="participant",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="participants",
                to="listening.study",
            ),
        ),
        migrations.CreateModel(
            name="Arm",
            fields=[
                (
                    "id",
                    models.AutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.PositiveSmallIntegerField()),
                ("slug", models.SlugField()),
                ("name", models.CharField(max_length=100)),
                (
                    "origin",
                    models.JSONField(
                        default=dict,
                        help_text="The recipe, run and input revisions. Empty for the random list.",
                    ),
                ),
                (
                    "method",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="similarity.method",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arms",
                        to="listening.study",
                    ),
                ),
            ],
            options={
                "ordering": ["index"],
            },
        ),
        migrations.CreateModel(
            name="PlaylistTest",
            fields=[],
            options={
                "verbose_name": "blind playlist test",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("listening.study",),
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[],
            options={
                "verbose_name": "random-song survey",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("listening.study",),
        ),
        migrations.CreateModel(
            name="Ballot",
            fields=[
                (
                    "trial",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="listening.trial",
                    ),
                ),
                ("most", models.PositiveSmallIntegerField(null=True)),
                ("least", models.PositiveSmallIntegerField(null=True)),
                ("stars", models.PositiveSmallIntegerField(null=True)),
                ("cast_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("most", models.F("least")), _negated=True),
                        name="most_is_not_least",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Hearing",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("slot", models.CharField(max_length=5)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("seconds", models.FloatField(default=0)),
                (
                    "trial",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hearings",
                        to="listening.trial",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("trial", "slot"), name="one_hearing")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(
                fields=("participant", "number"), name="one_trial_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="participant",
            constraint=models.UniqueConstraint(
                fields=("study", "rehearsal", "seat"), name="one_per_seat"
            ),
        ),
        migrations.AddConstraint(
            model_name="arm",
            constraint=models.UniqueConstraint(fields=("study", "index"), name="one_arm_per_index"),
        ),
    ]
