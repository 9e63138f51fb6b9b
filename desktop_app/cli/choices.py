"""Turns the options that several commands share into what research takes."""

from argparse import Namespace

from msgspec import structs

from desktop_app.cli.terminal import note
from desktop_app.model.conversation import Conversation
from desktop_app.model.errors import InvalidInput
from desktop_app.model.options import Options, SearchMode
from desktop_app.model.sites import tidy_location, tidy_sites
from desktop_app.model.turn import Turn
from desktop_app.research.attachments import AttachedFile
from desktop_app.research.research import Research


def chosen_options(research: Research, arguments: Namespace, options: Options) -> Options:
    """Return `options` with what the command line changes."""
    if arguments.profile:
        profiles = {name.casefold(): each for name, each in research.settings.current.profiles().items()}
        if (profile := profiles.get(arguments.profile.casefold())) is None:
            known = ", ".join(f"“{each.name}”" for each in profiles.values())
            raise InvalidInput(f"There is no profile “{arguments.profile}”. There are {known}.")
        options = profile.applied_to(options)
    plain = ("model", "effort", "search", "max_searches", "read_pages")
    changes = {name: value for name in plain if (value := getattr(arguments, name)) is not None}
    if arguments.allow or arguments.block:
        allowed, blocked = tidy_sites(arguments.allow or ()), tidy_sites(arguments.block or ())
        if not (allowed or blocked):
            raise InvalidInput("The list of sites is empty.")
        if arguments.profile:  # They add to its sites, so that `--block` never lifts what it blocks.
            allowed = tidy_sites((*options.allowed_sites, *allowed))
            blocked = tidy_sites((*options.blocked_sites, *blocked))
        changes |= {"allowed_sites": allowed, "blocked_sites": blocked, "profile": ""}
    if arguments.country is not None:
        changes["location"] = tidy_location(arguments.country)
    if arguments.search_mode:
        changes["search_mode"] = SearchMode(arguments.search_mode)
    if arguments.attach and arguments.search is None:
        options = options.with_files_attached()
        note("Search is off, so that no words from your files end up in a query. Add --search to turn it on.")
    options = structs.replace(options, **changes)
    options.check()
    return options


async def chosen_project(research: Research, arguments: Namespace) -> str | None:
    """Return the id of the project that `--project` names, making it if need be. Check the rest first."""
    if arguments.project is None:
        return None
    return (await research.projects.find_or_make(arguments.project)).id


async def usual_options(research: Research, arguments: Namespace, conversation: Conversation) -> Options:
    """Return what a question starts from. A first one takes the source profile of `--project`."""
    if conversation.tip is None and arguments.project is not None:
        project = await research.projects.find(arguments.project)
        conversation = Conversation(project_id=project.id if project else None)
    return research.asking.options_for(conversation)


async def file_in_project(research: Research, arguments: Namespace, conversation: Conversation) -> None:
    """Put a new or saved conversation in the project that `--project` names, if it names one."""
    if arguments.project is not None and conversation.batch_id:
        raise InvalidInput("This is one row of a batch, and stays in the project of its batch.")
    if project_id := await chosen_project(research, arguments):
        conversation.project_id = project_id
        await research.store.move(conversation.id, project_id)


async def chosen_documents(research: Research, arguments: Namespace) -> list[AttachedFile]:
    return [await research.attachments.read(path) for path in arguments.attach or ()]


async def conversation_or_demo(research: Research, arguments: Namespace) -> Conversation:
    """Open the conversation that is named, or make one from a prepared question."""
    if not arguments.demo:
        if arguments.id is None:
            raise InvalidInput("Give a conversation's id, or add --demo to try a prepared question.")
        return await research.store.open(arguments.id)
    from desktop_app.demo.questions import first_questions

    note(f"Asking “{first_questions()[0]}” first, to have an answer to work on.")
    conversation, options = Conversation(), research.settings.current.defaults
    await research.settled(await research.asking.ask(conversation, first_questions()[0], options))
    return conversation


def numbered_turn(conversation: Conversation, number: int) -> Turn:
    branch = conversation.branch()
    if not 1 <= number <= len(branch):
        raise InvalidInput(f"--turn must be from 1 to {len(branch)} in this conversation.")
    return branch[number - 1]
