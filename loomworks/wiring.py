"""The settings through which the ground calls up into the rooms, by dotted path. None may lead to a decision."""

# Job kind -> (queue, handler). Two queues, so that a long import never holds up a document.
JOB_HANDLERS = {
    "induct_seed": ("documents", "loomworks.teams.briefs.jobs.induct_seed"),
    "derive_manifestation": ("documents", "rooms.manifestation.jobs.derive_manifestation"),
    "produce_shape": ("documents", "rooms.shaping.jobs.produce_shape"),
    "add_built_in_types": ("documents", "rooms.shaping.jobs.upgrades.add_built_in_types"),
    "produce_render": ("documents", "rooms.rendering.jobs.produce_render"),
    "review_render": ("documents", "rooms.rendering.jobs.review_render"),
    "read_upload": ("background", "rooms.memory.uploads.jobs.read_upload"),
    "reread_uploads": ("background", "rooms.memory.uploads.upgrades.reread_uploads"),
    "settle_folder": ("background", "rooms.memory.folders.jobs.settle_folder"),
    "read_notes": ("background", "rooms.memory.readings.jobs.read_notes"),
    "embed_notes": ("background", "rooms.memory.search.jobs.embed_notes"),
    "check_conflicts": ("background", "rooms.memory.conflicts.jobs.check_conflicts"),
    "check_text": ("background", "rooms.memory.checks.jobs.check_long_text"),
    "check_drift": ("background", "rooms.considerations.jobs.check_drift"),
    "finish_erasure": ("background", "rooms.archive.jobs.finish_erasure"),
    "purge_erased": ("background", "rooms.archive.jobs.purge_erased"),
}
JOBS_AFTER_HOLDING = ["read_notes", "check_conflicts"]
JOBS_AFTER_SAVING = ["read_notes", "embed_notes", "check_conflicts", "check_drift"]

# f(job, reason), in the transaction that marks a person's job as failed.
JOB_FAILED = "loomworks.teams.notifications.actions.notify_of_failure"

# A letter's kind -> f(letter), which gives its message at the time of sending, or None if there is nothing to say.
MAIL_COMPOSERS = {
    "invitation": "loomworks.teams.invitation_mail.compose_invitation",
    "digest": "delegation.digest.jobs.compose",
    "password_reset": "loomworks.teams.resets.compose_reset",
}

# f(), every few seconds, on each machine that runs workers.
SWEEPS = [
    "loomworks.jobs.sweep.resend_stalled_jobs",
    "loomworks.mail.jobs.announce_due_letters",
    "rooms.memory.mailin.jobs.announce_due_check",
    "rooms.memory.readings.jobs.queue_unread",
    "rooms.memory.search.jobs.queue_missing_vectors",
    "rooms.memory.conflicts.jobs.queue_partial_checks",
    "rooms.memory.checks.jobs.tend_checks",
    "rooms.considerations.jobs.queue_partial_drift",
    "rooms.memory.uploads.drops.finish_stalled_drops",
    "rooms.memory.uploads.upgrades.queue_rereading",
    "rooms.memory.folders.jobs.settle_folders",
    "rooms.shaping.jobs.upgrades.queue_missing_types",
    "rooms.archive.jobs.resume_erasures",
    "rooms.archive.arrivals.discard_abandoned",
    "delegation.digest.jobs.queue_due_digests",
]

# f(*, engagement, actor), inside the transaction that creates a project.
NEW_PROJECT_STEPS = [
    "rooms.shaping.actions.builtin.declare_default_types",
    "rooms.rendering.actions.declare_default_types",
]

# f(engagement) -> the problems found, where an app's tables disagree with the events.
VERIFIERS = [
    "loomworks.teams.briefs.verify.verify",
    "loomworks.teams.verify.verify",
    "rooms.memory.verify.verify",
    "rooms.memory.readings.verify.verify",
    "rooms.memory.uploads.verify.verify",
    "rooms.memory.mailin.verify.verify",
    "rooms.memory.folders.verify.verify",
    "rooms.considerations.verify.verify",
    "rooms.manifestation.verify.verify",
    "rooms.shaping.verify.verify",
    "rooms.rendering.verify.verify",
    "delegation.grants.verify.verify",
    "delegation.agents.verify.verify",
]

# f(erasure), in each step of an erasure, from the ground up: removes what the step's notes and changed rows lead to.
ERASERS = [
    "loomworks.teams.erase.erase",
    "loomworks.teams.briefs.erase.erase",
    "rooms.memory.erase.erase",
    "rooms.memory.readings.erase.erase",
    "rooms.memory.search.erase.erase",
    "rooms.memory.answers.erase.erase",
    "rooms.memory.conflicts.erase.erase",
    "rooms.memory.checks.erase.erase",
    "rooms.memory.uploads.erase.erase",
    "rooms.memory.mailin.erase.erase",
    "rooms.memory.folders.erase.erase",
    "rooms.considerations.erase.erase",
    "rooms.manifestation.erase.erase",
    "rooms.shaping.erase.erase",
    "rooms.rendering.erase.erase",
    "companion.erase.erase",
]

# f(sought) -> the copies that no id leads to. They are removed in this order, so that none loses what leads to it.
COPY_FINDERS = [
    "companion.erase.find_copies",
    "rooms.shaping.erase.find_copies",
    "rooms.manifestation.erase.find_copies",
    "rooms.considerations.erase.find_copies",
    "rooms.memory.uploads.erase.find_copies",
    "rooms.archive.erasure.columns.find_copies",
    "rooms.archive.erasure.texts.find_copies",
]

# f(engagement) -> the ids of texts that are still only their speaker's, and that an archive leaves out.
PRIVATE_TEXTS = ["rooms.memory.selectors.private_texts", "delegation.grants.selectors.private_texts"]

# Room -> f(engagement), for the count and the dot on its tab.
ROOM_SUMMARIES = {
    "memory": "rooms.memory.room.summary.summary",
    "manifestation": "rooms.manifestation.summary.summary",
    "shaping": "rooms.shaping.summary.summary",
    "rendering": "rooms.rendering.summary.summary",
}

# A line of the status page -> f(), which gives whether all is well, and the detail.
STATUS_PROBES = {"Mail in": "rooms.memory.mailin.selectors.status"}

# f(person) -> the ids of the projects in which something waits for them.
PROJECTS_NEEDING = "delegation.inbox.selectors.projects_needing"

# f(person), after they change their name, which may now be that of an action's owner.
PERSON_RENAMED = "rooms.memory.readings.actions.follow_renaming"

# f(), in each web process once the embedding model is there, so that no first request pays for it.
WARM_UPS = ["companion.classifier.local.warm_up"]

# f(idle_for=seconds) lets go of what this process has not used for that long, and gives how many things went.
IDLE_RELEASES = ["loomworks.inference.local.runtime.release_idle", "rooms.memory.search.cache.release_idle_indexes"]

# Token prefix -> f(token, channel), which gives the actor, or None for a token that is not in force.
TOKEN_AUTHENTICATORS = {
    "lwp": "loomworks.accounts.tokens.authenticate_person",
    "lwa": "delegation.agents.authentication.authenticate_agent",
}
