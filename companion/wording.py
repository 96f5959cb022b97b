"""Everything that the server can say. A handler picks a line, and the line says whether anything changed."""

from enum import Enum, StrEnum, unique


class Status(StrEnum):
    DONE = "done"
    HELD = "held"
    PROPOSED = "proposed"
    NEEDS_APPROVAL = "needs_approval"
    DENIED = "denied"
    NOT_FOUND = "not_found"
    AMBIGUOUS = "ambiguous"
    FAILED = "failed"


# A line's status, and whether anything besides the conversation was written.
READ = (Status.DONE, False)
WROTE = (Status.DONE, True)
HELD = (Status.HELD, True)
PROPOSED = (Status.PROPOSED, False)
CARD_MADE = (Status.NEEDS_APPROVAL, True)
CARD_WAITS = (Status.NEEDS_APPROVAL, False)
DENIED = (Status.DENIED, False)
NOT_FOUND = (Status.NOT_FOUND, False)
AMBIGUOUS = (Status.AMBIGUOUS, False)
FAILED = (Status.FAILED, False)


@unique
class Say(Enum):
    def __init__(self, result: tuple[Status, bool], text: str) -> None:
        self.status, self.changed = result
        self.text = text

    # Any intent
    NO_PROJECT = NOT_FOUND, "No project is open, so I did nothing. Which project do you mean?"
    REFUSED = DENIED, "I did nothing. {reason}"
    NOT_POSSIBLE = FAILED, "That did not go through. {reason}"
    BROKE = FAILED, "Something went wrong on the server, so that failed and nothing was changed. Please try again."
    NOT_FOR_AGENTS = DENIED, "An agent may read, ask and add held notes. Only a person can do that, so I did nothing."

    # Conversation
    TALK = READ, "{words}"
    SMALL_TALK = READ, "{pleasantry} Tell me a fact and I will hold it, or ask what your notes say."
    NO_OPINION = READ, "I have no view to offer on that, and it does not sound like a fact. What shall I do with it?"
    UNSURE = AMBIGUOUS, "I am not sure what you want, so I did nothing. What shall I do with it?"
    VAGUE = AMBIGUOUS, "I act only on a plain instruction, such as “confirm #12”, so I did nothing."
    OUT_OF_REACH = DENIED, "I cannot do that: I work only with the notes and documents inside Loomworks."

    # Notes
    NOTE_HELD = HELD, "Got it — {text}, held. {where}"
    HELD_NOWHERE = NOT_FOUND, "No project is open, so nothing was held. Which project is it for?"
    NOTHING_TO_HOLD = AMBIGUOUS, "Nothing was held, because I found nothing to note in that. What should the note say?"
    NOTES_SAVED = WROTE, "Saved {notes} in {project}.{rest}"
    NOTES_DISMISSED = WROTE, "Dismissed {notes} in {project}.{rest}"
    WHICH_HELD = AMBIGUOUS, "I did nothing. Use the buttons on a card, or tell me plainly, as in “{example}”."
    WHICH_THAT = AMBIGUOUS, "I did nothing, because “that” could be what you just said, which I have not held."
    WHICH_SPACE = (
        AMBIGUOUS,
        (
            "I did nothing: #{number} could be the note in Your space or the one in {project}. "
            "Use the buttons on its card, or say “project note #{number}”."
        ),
    )
    ALREADY_HELD = NOT_FOUND, "I have held those words once already, so I did nothing."
    NO_SUCH_NOTE = NOT_FOUND, "There is no note #{number} here, so I did nothing."
    NOT_HELD = NOT_FOUND, "Note #{number} is not waiting: it is already {state}. I did nothing."
    NONE_TO_DECIDE = NOT_FOUND, "No note is held in this project, so I did nothing."
    CARD_ONLY = DENIED, "I did nothing: a note in Your space is decided only with the buttons on its card."
    HELD_LIST = READ, "Waiting for you: {count}.\n{lines}"
    NONE_HELD = NOT_FOUND, "No notes are held."
    HELD_NOTE_CHANGED = HELD, "Got it — note #{number} now reads “{text}”, held. {where}"
    ALREADY_SAYS = READ, "Note #{number} already says that."
    HOW_TO_CHANGE = AMBIGUOUS, "I did nothing. Name one note, then a colon and its new words: “change #{number}: …”."
    WITHDRAW_ON_PAGE = DENIED, "I cannot withdraw a project’s note. You can, with a reason, on its page."
    CHANGE_PROPOSED = PROPOSED, "Shall I change note #{number}?\nFrom: {old}\nTo: {new}"
    HELD_CHANGE_PROPOSED = PROPOSED, "The team sees held note #{number}. Shall I change it?\nFrom: {old}\nTo: {new}"
    NOTE_CHANGED = WROTE, "Changed note #{number} to “{text}” and saved it."
    PROPOSAL_DECLINED = READ, "All right, I have left it as it is."
    PROPOSAL_LAPSED = NOT_FOUND, "That offer is no longer open, so I did nothing. Ask me again if you still want it."

    # Actions
    ACTION_CHANGED = WROTE, "Changed the action “{action}”\nIt was: {old}.\nIt is now: {new}."
    ACTION_UNCHANGED = READ, "I did nothing: the action “{action}” is already {now}."
    WHICH_ACTION = AMBIGUOUS, "I did nothing yet. If you mean one of these, use its button.\n{lines}"
    NO_SUCH_ACTION = NOT_FOUND, "I found no such action in the saved notes, so I did nothing."
    WHICH_OWNER = AMBIGUOUS, "I did nothing. End with the new owner’s name, as in “reassign action #12 to Ana”."
    WHICH_DAY = AMBIGUOUS, "I did nothing. End with one clear day, as in “move action #12 to 14 June”."

    # Answers and files
    ANSWER = READ, "{answer}"
    NO_ANSWER = NOT_FOUND, "{answer}"
    TEXT_CHECKED = READ, "{summary} Nothing was held.\n{lines}"
    CHECK_CARRIES_ON = READ, "That is too long to check at once, so the check carries on. Nothing was held."
    CHECK_WAITS = (
        READ,
        "Nothing is checked yet: the model that compares texts is on its way. The check will then start.",
    )
    NOTHING_TO_CHECK = AMBIGUOUS, "Put the text after a colon, as in “check this against the record: …”."
    ANSWER_EXPLAINED = READ, "Here is what my last answer rested on, as it was stored.\n{lines}"
    NO_ANSWER_YET = NOT_FOUND, "I have given no answer from notes here, so there are no sources to show."
    LAST_WAS_TALK = (
        READ,
        "Those were the model’s own words. They came from no project note, so do not take them as fact.",
    )
    FILES_FOUND = READ, "I found {count}.\n{lines}"
    NO_FILES = NOT_FOUND, "No uploaded file matches that."
    SEARCH_FAILED = FAILED, "The search failed, so I cannot tell whether there is anything on that. Please try again."

    # Your space
    PERSONAL_LIST = READ, "Your space has {count}.\n{lines}"
    PERSONAL_MATCHES = READ, "Your space has {count}. On that:\n{lines}"
    NO_PERSONAL_MATCH = NOT_FOUND, "Nothing in Your space matches that. It has {count}."
    NOTHING_PERSONAL = NOT_FOUND, "Your space has no saved notes.{waiting}"
    FORGET_PROPOSED = PROPOSED, "Shall I withdraw this from Your space?\n{lines}"
    FORGET_WHAT = AMBIGUOUS, "I did nothing. Tell me plainly what to forget, as in “forget where I parked”."
    FORGET_WHICH = AMBIGUOUS, "Several notes in Your space could be meant, so I did nothing. Which one?\n{lines}"
    ONLY_FOR_ALL = (
        NOT_FOUND,
        "I did nothing: that permission is for all your projects, and cannot be taken back in {project} alone.",
    )
    NOTHING_TO_FORGET = NOT_FOUND, "Your space has no saved note or permission like that, so I did nothing."
    NEVER_ALLOWED = NOT_FOUND, "I have no such permission, and will not do that unless you give it. I did nothing."
    FORGOTTEN = WROTE, "Withdrew {count} from Your space. I will not use what was there again."

    # The other rooms
    SNAPSHOT = READ, "Snapshot {label} has {count}.{behind}\n{lines}"
    NO_SNAPSHOT = NOT_FOUND, "There is no such snapshot in Manifestation yet.{working}"
    DRAFTS = READ, "Shaping has {count}.\n{lines}"
    DRAFT = READ, "{name} reads:\n{lines}"
    NO_DRAFTS = NOT_FOUND, "Shaping has no such draft yet."
    ARTIFACTS = READ, "Rendering has {count}.\n{lines}"
    NO_ARTIFACTS = NOT_FOUND, "Rendering has no artifact to download yet. One is made when you confirm a draft."
    PROGRESS = READ, "Here is where things stand.\n{lines}"
    ALL_QUIET = READ, "Nothing is running, waiting, failed or out of date."

    # Delegation
    GRANT_HELD = HELD, "Got it — {text}, held. It is in Your space, and has no force until you confirm it.{caveats}"
    NO_GRANT_IN_THAT = AMBIGUOUS, "Nothing was held: I found no permission in that. Try “{example}”."
    NOT_GRANTED = DENIED, "I did nothing. {reason} You can do it yourself, or allow it by saying “{sentence}”."
    GRANT_EXISTS = READ, "You have already given me that permission; its card shows where it stands.{caveats}"
    WHICH_DOCUMENT = AMBIGUOUS, "I did nothing yet. Which kind of document do you want?"
    APPROVAL_NEEDED = CARD_MADE, "Made a card for your approval. Nothing starts until you approve it: {work}"
    APPROVAL_WAITING = CARD_WAITS, "A card for that is already waiting for your approval: {work}"
    WORK_DISPATCHED = WROTE, "Handed this to the worker, where it is {status}: {work}"
    WHICH_APPROVAL = AMBIGUOUS, "I approved nothing. Use the button on the card, or say “approve” when only one waits."
    NO_APPROVAL = NOT_FOUND, "No request is waiting for your approval, so I did nothing."
    CANNOT_CONFIRM = DENIED, "I cannot confirm a draft. You do that yourself, beside its preview."

    # Projects
    ASK_NAME = AMBIGUOUS, "What shall the project be called?"
    PROJECT_STARTED = WROTE, "Started {name} ({address}). I have a few questions for its brief; you can skip any."
    BRIEF_ANSWERED = WROTE, "Added that to the brief of {name}, under {part}.{end}"
    BRIEF_CORRECTED = WROTE, "Changed the brief of {name}. Under {part} it now says: {text}"
    HOW_TO_CORRECT = AMBIGUOUS, "I did nothing, because I cannot tell what that replaces. You can edit it in the brief."
    BRIEF_SKIPPED = READ, "All right, we can leave that one.{end}"
    INTERVIEW_STOPPED = READ, "All right, no more questions."
    BRIEF = READ, "The brief of {name}:\n{lines}"
    FINALISE_PLAINLY = AMBIGUOUS, "I did nothing. To finalise {name}, say “finalise the brief”."
    ALREADY_FINAL = READ, "The brief of {name} is already final."
    FINDINGS_OPEN = DENIED, "The brief of {name} is not final, because some of it is still open.\n{lines}"
    PROJECT_FINALISED = WROTE, "Finalised the brief. {name} is now active."
    PROJECT_OPENED = WROTE, "Opened {name}."
    ALREADY_OPEN = READ, "You are in {name}."
    WHICH_PROJECT = AMBIGUOUS, "Which project do you mean?"
    NO_SUCH_PROJECT = NOT_FOUND, "You have no project of that name."
    PROJECT_CLOSED = WROTE, "Closed the project. It stays in your list."
    NO_FOCUS = READ, "No project is set as your focus. Here is your list of projects."

    # Getting around, and settings
    PLACE = READ, "Here is {place}."
    WHICH_PLACE = AMBIGUOUS, "Where to? I can open a room, the inbox, the Library or settings."
    ORIENTATION = (
        READ,
        (
            "{where} {waiting}\n\n"
            "Material moves through four rooms.\n"
            "• Memory keeps what you know, as notes. Each is held until a person confirms it.\n"
            "• Manifestation organises the saved notes into a snapshot.\n"
            "• Shaping arranges a snapshot into a draft for one reader.\n"
            "• Rendering makes a confirmed draft into files.\n\n"
            "I can hold what you tell me, answer from saved notes with sources, close or reassign an action, "
            "find files, read each room and start a project. If you allow it, I can also derive, draft, revise and "
            "render. The deciding is always yours."
        ),
    )
    FILTER_SAVED = WROTE, "Saved the filter “{name}”: {terms}."
    FILTER_EXISTS = READ, "You already have the filter “{name}”: {terms}."
    FILTER_UNCLEAR = (
        AMBIGUOUS,
        (
            "No filter was made. Give it a name and say what it shows, as in "
            "“save a filter called Clients for projects tagged client”."
        ),
    )
    SETTING_CHANGED = WROTE, "Changed “{setting}” from {old} to {new}."
    SETTING_SAME = READ, "“{setting}” is already {new}."
    WHICH_SETTING = (
        AMBIGUOUS,
        (
            "I did nothing. I can set my name, my reply length, your time zone, "
            "and the seconds of silence before dictation is sent."
        ),
    )


ALLOWANCE_SPENT = "Your model allowance for this month is spent, so I am carrying on without the model."
MODEL_UNAVAILABLE = "The model could not be used just now, so I carried on without it."
WORDS_REMOVED = "Some of the model’s words were left out, because they claimed an action."
DRAFT_IS_ABOUT = "Its subject: {about}."
STILL_FOR_ALL = "Your permission for all your projects would still cover {project}."
HELD_IN_SPACE = "It is in Your space, which nobody else sees."
HELD_PRIVATELY = "It is in {project}, where only you see it until you confirm it or send it for review."
HELD_FOR_TEAM = "It is in {project}, where the team can review it."
NOTHING_CHANGED = "Nothing was changed."
MODELS_WORDS = "The model’s words. Nothing was changed."
RECEIPTS = {
    Status.HELD: "A note was held.",
    Status.NEEDS_APPROVAL: "An approval card was made.",
    Status.DONE: "A change was made.",
}
