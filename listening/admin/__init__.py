from listening.admin import participants as participants
from listening.admin import studies as studies
