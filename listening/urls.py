from django.urls import include, path

from listening.views import results, trials, visits

app_name = "listening"
_of_a_study = [
    path("", visits.study, name="study"),
    path("join/", visits.join, name="join"),
    path("try/", visits.rehearse, name="try"),
    path("resume/<slug:token>/", visits.resume, name="resume"),
    path("withdraw/", visits.withdraw, name="withdraw"),
    path("clips/<slug:address>/", trials.clip, name="clip"),
    path("ballots/<slug:address>/", trials.ballot, name="ballot"),
    path("results/", results.results, name="results"),
    path("results/ballots.csv", results.ballots, name="ballots"),
    path("results/adopt/", results.adopt_winner, name="adopt"),
]
urlpatterns = [path("<slug:code>/", include(_of_a_study))]
