# SKELETON: its owner replaces this file.
app_name = "teams"
urlpatterns: list = []
