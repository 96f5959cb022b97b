# SKELETON: its owner replaces this file.
app_name = "answers"
urlpatterns: list = []
