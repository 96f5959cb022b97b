# SKELETON: its owner replaces this file.
app_name = "grants"
urlpatterns: list = []
