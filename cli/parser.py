"""Every command and its options.

A handler is "module:function". It takes the command's name, the --config path and the options by name,
and returns an Outcome.
"""

import argparse
from pathlib import Path


def build_parser() -> argparse.ArgumentParser:
    # Suppressed defaults let these stand before or after the command.
    common = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    common.add_argument(
        "--config", type=Path, metavar="FILE", help="the config file (also $NIGHTLANES_CONFIG)"
    )
    common.add_argument("--json", action="store_true", help="print the result as one JSON object")
    common.add_argument(
        "--quiet", action="store_true", help="print nothing when work is only held (for cron)"
    )
    parser = argparse.ArgumentParser(
        prog="nightlanes",
        description="Overnight reports from local models, with every finding checked.",
        parents=[common],
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, parents=[common])
        command.set_defaults(handler=handler)
        return command

    demo = add("demo", "cli.demo:demo", "run a night over a sample home, with real models")
    demo.add_argument("folder", type=Path, metavar="DIR")
    demo.add_argument("--url", help="your own model server as the worker; only the judge is downloaded")
    demo.add_argument("--model", metavar="NAME", help="the model on that server (default: as `init` chooses)")
    _init_options(add("init", "cli.init:init", "find your vault and models, and write a config"))
    night = add("night", "cli.night:night", "run every step once, in order").add_mutually_exclusive_group()
    night.add_argument("--every-lane", action="store_true", help="also the weekly lanes that are not due")
    night.add_argument("--catch-up", action="store_true", help="only what cron missed, and then the brief")
    schedule = add("schedule", "cli.schedule:schedule", "print, install or remove the crontab")
    change = schedule.add_mutually_exclusive_group()
    change.add_argument("--install", action="store_true", help="put the lines in your crontab")
    change.add_argument("--remove", action="store_true", help="take them out again")
    change.add_argument("--example", action="store_true", help="print every step, with made-up paths")
    add("status", "cli.status:status", "show last night at a glance")
    add("probes", "cli.probes:probes", "run the probes now, and show their facts").add_argument(
        "names", nargs="*", metavar="NAME"
    )
    record = add(
        "record", "cli.record:record", "run another cron job, so that the brief tells of its failures"
    )
    record.usage = "%(prog)s NAME [--every DURATION] -- COMMAND...\n       %(prog)s NAME --forget"
    record.add_argument("job", metavar="NAME")
    record.add_argument(
        "--every", metavar="DURATION", help="how often it runs, such as 24h (default: learnt)"
    )
    record.add_argument("--forget", action="store_true", help="stop watching this job")

    add("queue", "cli.queue:show", "list the open items").add_argument(
        "--all", dest="everything", action="store_true", help="also those suggested, done and dismissed"
    )
    add("reopen", "cli.queue:change", "put closed items back on the list").add_argument(
        "ids", nargs="+", metavar="ID"
    )
    add("approve", "cli.queue:change", "move a waiting or suggested item onto the list").add_argument(
        "ids", nargs="+", metavar="ID"
    )
    for name, summary in (("done", "tick items off"), ("dismiss", "cancel items")):
        command = add(name, "cli.queue:change", summary)
        command.add_argument("ids", nargs="*", metavar="ID")
        command.add_argument(
            "--before", metavar="DATE", help="every item from a source older than YYYY-MM-DD"
        )

    lane = add("lane", "cli.steps:lane", "run one lane; with paths, review at once and show the findings")
    lane.add_argument("lane", metavar="NAME")
    lane.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    for name, summary in (
        ("filter", "drop the findings that code can disprove"),
        ("review", "filter, then judge"),
    ):
        add(name, "cli.steps:gate", summary).add_argument(
            "report", nargs="?", type=Path, metavar="REPORT.json"
        )
    bench = add("bench", "cli.steps:step", "measure each model, and decide which roles it may hold")
    bench.add_argument("--due", action="store_true", help="only models not measured in the last day")
    add("garden", "cli.steps:step", "lint the vault")
    add("bookmarks", "cli.steps:step", "turn new bookmarks into inbox notes")
    add("ingest", "cli.steps:step", "turn inbox sources into vault notes")
    doctor = add("doctor", "cli.steps:step", "check the set-up, and say how to fix each problem")
    doctor.add_argument("--for-brief", action="store_true", help="leave the problems for the brief to tell")
    add("autocommit", "cli.steps:step", "commit what the pipeline wrote")
    add("brief", "cli.brief:brief", "write and send the morning e-mail")

    add("ask", "cli.steps:ask", "answer a question from your notes, with quotes").add_argument(
        "question", nargs="+", metavar="QUESTION"
    )
    draft = add("draft", "cli.steps:draft", "write a follow-up for a queue item or a person as an .eml")
    about = draft.add_mutually_exclusive_group(required=True)
    about.add_argument("item", nargs="?", metavar="ID")
    about.add_argument("--person", metavar="NAME", help="one nudge for all that this person owes")
    add("mcp", "cli.mcp:mcp", "serve the read-only tools to your own assistant, over stdio")
    return parser


def _init_options(init: argparse.ArgumentParser) -> None:
    init.add_argument("--yes", "-y", action="store_true", help="ask nothing, as when there is no terminal")
    init.add_argument("--vault", type=Path, metavar="DIR", help="default: the one that Obsidian knows")
    init.add_argument("--inbox", type=Path, metavar="DIR", help="files to turn into vault notes")
    init.add_argument("--bookmarks", action="store_true", help="turn new browser bookmarks into notes")
    for flag, kind, value, summary in (
        ("--meetings", Path, "DIR", "transcripts and notes to find action items in"),
        ("--repo", Path, "DIR", "a git repository to watch"),
        ("--me", str, "NAME", "what people call you in meetings"),
        ("--server", str, "URL", "a model server to use, instead of searching the usual ports"),
    ):
        init.add_argument(flag, type=kind, metavar=value, action="append", default=[], help=summary)

    models = init.add_argument_group("models")
    models.add_argument("--worker", metavar="NAME", help="the model that reads (default: the largest)")
    models.add_argument("--builtin", action="store_true", help="use the builtin pair, and look for no server")
    models.add_argument("--self-review", action="store_true", help="let a lone model review its own findings")
    models.add_argument(
        "--download",
        action=argparse.BooleanOptionalAction,
        help="fetch builtin weights; with an existing config, do only that",
    )

    mail = init.add_argument_group("mail")
    mail.add_argument("--mail-to", metavar="ADDRESS")
    mail.add_argument("--mail-host", metavar="HOST", help="the SMTP server (default: the local sendmail)")
    mail.add_argument("--mail-port", type=int, metavar="PORT")
    mail.add_argument("--mail-security", choices=["tls", "starttls", "none"])
    mail.add_argument("--mail-user", metavar="NAME")
    mail.add_argument("--mail-password-command", metavar="COMMAND")
    mail.add_argument("--mail-password-file", type=Path, metavar="FILE")
