from django.contrib.admin.apps import AdminConfig


class WorkbenchAdminConfig(AdminConfig):
    pass
