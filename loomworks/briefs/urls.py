# SKELETON: its owner replaces this file.
app_name = "briefs"
urlpatterns: list = []
