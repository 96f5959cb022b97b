from django.contrib.auth.views import LogoutView
from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.doors.teams.api import me
from loomworks.web.doors.teams.api import members as members_api
from loomworks.web.doors.teams.api import projects as projects_api
from loomworks.web.doors.teams.views import account, members, projects, signing_in, signing_up
from loomworks.web.pages import PROJECT

MEMBER = "members/<uuid:membership_id>"
INVITATION = "invitations/<uuid:invitation_id>"

app_name = "teams"
urlpatterns = [
    path("sign-in", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-out", LogoutView.as_view(), name="sign_out"),
    path("sign-up", signing_up.sign_up, name="sign_up"),
    path("welcome/<str:token>", signing_up.welcome, name="welcome"),
    path("join/<str:token>", signing_up.invitation, name="invitation"),
    path("reset", signing_in.password_reset, name="password_reset"),
    path("reset/<str:uidb64>/<str:token>", signing_in.ChoosePassword.as_view(), name="choose_password"),
    path("settings/account", account.account, name="account"),
    path("settings/password", account.change_password, name="change_password"),
    path("settings/tokens", account.tokens, name="tokens"),
    path("settings/tokens/<uuid:token_id>/revoke", account.revoke_token, name="revoke_token"),
    path("projects", projects.project_list, name="projects"),
    path("projects/new", projects.new_project, name="new_project"),
    path(f"{PROJECT}/settings", projects.project_settings, name="project_settings"),
    path(f"{PROJECT}/settings/rename", projects.rename, name="rename"),
    path(f"{PROJECT}/settings/archive", projects.archive, name="archive"),
    path(f"{PROJECT}/settings/restore", projects.restore, name="restore"),
    path(f"{PROJECT}/members", members.members, name="members"),
    path(f"{PROJECT}/{MEMBER}", members.redesignate, name="redesignate"),
    path(f"{PROJECT}/{MEMBER}/remove", members.remove, name="remove_member"),
    path(f"{PROJECT}/leave", members.leave, name="leave"),
    path(f"{PROJECT}/invitations", members.invite, name="invite"),
    path(f"{PROJECT}/{INVITATION}/revoke", members.revoke_invitation, name="revoke_invitation"),
    path("api/v1/me", route(me.read_me, me.change_my_profile)),
    path("api/v1/me/password", route(me.change_my_password)),
    path("api/v1/me/tokens", route(me.list_my_tokens, me.make_my_token)),
    path("api/v1/me/tokens/<uuid:token_id>/revoke", route(me.revoke_my_token)),
    path("api/v1/engagements", route(projects_api.list_engagements, projects_api.start_engagement)),
    path("api/v1/invitations/accept", route(members_api.accept_invitation)),
    path(PROJECT_API, route(projects_api.read_engagement)),
    path(f"{PROJECT_API}/rename", route(projects_api.rename_engagement)),
    path(f"{PROJECT_API}/archive", route(projects_api.archive_engagement)),
    path(f"{PROJECT_API}/restore", route(projects_api.restore_engagement)),
    path(f"{PROJECT_API}/members", route(members_api.list_members)),
    path(f"{PROJECT_API}/{MEMBER}", route(members_api.change_designation)),
    path(f"{PROJECT_API}/{MEMBER}/remove", route(members_api.end_membership)),
    path(f"{PROJECT_API}/leave", route(members_api.end_my_membership)),
    path(f"{PROJECT_API}/invitations", route(members_api.list_invitations, members_api.make_invitation)),
    path(f"{PROJECT_API}/{INVITATION}/revoke", route(members_api.revoke_invitation)),
]
