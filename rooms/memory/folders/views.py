from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.sync.reasons import Reason
from loomworks.web.pages import absolute_url, paginate, project_page
from rooms.memory.folders.decisions import allow_again
from rooms.memory.folders.selectors import FolderStatus, blocked_files, files_of, folders_in, get_folder


@project_page(Right.READ)
def index(request: HttpRequest, access: Access) -> HttpResponse:
    context = {"folders": folders_in(access.engagement), "address": absolute_url(request, "/").rstrip("/")}
    return render(request, "folders/index.html", {"access": access, **context})


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, folder_id: UUID) -> HttpResponse:
    folder = get_folder(engagement=access.engagement, folder_id=folder_id)
    context = {
        "folder": folder,
        "status": FolderStatus(folder),
        "blocked": blocked_files(folder),
        "left_out": [(each["path"], Reason[each["kind"].upper()].value) for each in folder.left_out],
        "page": paginate(request, files_of(folder).exclude(path="")),
    }
    return render(request, "folders/detail.html", {"access": access, **context})


@project_page(Right.MANAGE, "POST")
def allow(request: HttpRequest, access: Access, synced_file_id: UUID) -> HttpResponse:
    file = allow_again(engagement=access.engagement, actor=access.actor, file_id=synced_file_id)
    messages.success(request, "The next sync will send it.")
    return redirect(file.folder)
