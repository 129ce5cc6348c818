"""The `threadlab` command. Each subcommand imports its code when it runs, so help is instant."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from threadlab import __version__
from threadlab.core.places import keep_caches_writable
from threadlab.core.terminal import printable, printable_lines
from threadlab.core.writing import FULL, says_full
from threadlab.errors import ThreadlabError

MODES = {
    "cpu": "every model family on the real corpora, on a GPU if there is one (the default)",
    "sample": "the whole workflow on a small model-written corpus, offline",
    "paper": "full fine-tuning and the official corpora; needs a GPU",
    "reports": "rebuild reports/ from its committed predictions",
    "test": "the linter, the type checker and the tests",
}
APPLYING = {
    "summarize": "pick the sentences that summarize each conversation",
    "forecast": "score the risk of a personal attack after each comment",
    "agreement": "label each reply as agree, disagree or none",
    "analyze": "write one HTML page with all three",
    "train": "fit a shipped model's recipe to your labels, and print its cross-validated scores",
}
STUDIES = ["summarization", "derailment", "agreement"]
INPUT = (
    "CSV, JSON or JSON Lines, which may be compressed; .xlsx; Parquet; a ConvoKit folder or zip; "
    "or - for standard input"
)
COLUMNS = (
    "say which of your columns is text, conversation_id, id, reply_to, speaker or timestamp, as in "
    "text=body,speaker=user.login (default: the usual names); NAME= says that there is none"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # It may repeat a file's name.


def _column_pairs(text: str) -> list[tuple[str, str]]:
    """Parse `text=body,speaker=user.login`. A column's name may hold a comma."""
    parts = [part.partition("=") for part in re.split(r",(?=[\w\s-]+=)", text)]
    if not all(name.strip() and sign for name, sign, _ in parts):
        raise argparse.ArgumentTypeError("write NAME=COLUMN, as in text=body,speaker=user.login")
    return [(name.strip(), path.strip()) for name, _, path in parts]


def _share(text: str) -> float:
    """Parse a share, which may be written as 0.05, 0,05 or 5%."""
    try:
        return float(text.strip().removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        raise argparse.ArgumentTypeError("write a share, such as 0.05 or 5%") from None


def _mode(text: str) -> str:
    if text.lower() not in MODES:
        raise argparse.ArgumentTypeError(
            f"the modes are {', '.join(MODES)}. A target follows --, as in `-- {text}`"
        )
    return text.lower()


def _applying(parser: argparse.ArgumentParser, name: str) -> None:
    if name == "train":
        parser.add_argument("study", choices=STUDIES, type=str.lower)
    parser.add_argument("file", type=Path, metavar="FILE", help=INPUT)
    written = {
        "analyze": "the file to write (default: FILE's name with .html, in this folder)",
        "train": "the model's file to write, such as mine.safetensors",
    }.get(name, "the file to write (default: standard output)")
    parser.add_argument("-o", "--output", type=Path, required=name == "train", help=written)
    if name in ("forecast", "analyze"):
        parser.add_argument(
            "--false-alarms",
            type=_share,
            metavar="SHARE",
            help="the share of civil conversations that may alarm (default: 0.1)",
        )
    if name == "forecast":
        parser.add_argument(
            "--top", type=int, metavar="N", help="show only the N riskiest conversations, in order"
        )
    if name not in ("analyze", "train"):
        parser.add_argument(
            "--format",
            choices=["table", "csv", "jsonl"],
            type=str.lower,
            help="default: as the output's name ends, or else table",
        )
    if name == "summarize":
        parser.add_argument(
            "--sentences",
            type=int,
            metavar="N",
            help="this many from each conversation (default: about a fifth of its words)",
        )
    parser.add_argument(
        "--columns", type=_column_pairs, action="extend", metavar="NAME=COLUMN,...", help=COLUMNS
    )
    parser.add_argument(
        "--records",
        metavar="PATH",
        help="the list of comments in nested JSON, such as post_stream.posts; or an Excel sheet",
    )
    parser.add_argument(
        "--encoding", metavar="NAME", help="the text's encoding, such as cp1252 (default: UTF-8)"
    )
    parser.add_argument(
        "--model",
        type=Path,
        metavar="PATH",
        help="a model's file, or a run's folder such as results/cpu (default: the shipped ones)",
    )


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="threadlab",
        description="Replications of three studies of online argument, and their models.",
    )
    parser.add_argument("--version", action="version", version=f"threadlab {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, text in APPLYING.items():
        _applying(commands.add_parser(name, help=text, description=text), name)
    reproduce = commands.add_parser(
        "reproduce",
        help="run the workflow",
        usage="%(prog)s [MODE] [--name RUN] [--set KEY=VALUE]... [--sweep KEY=V1,V2] "
        "[-- TARGET ...]",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        description="modes:\n" + "\n".join(f"  {mode:9}{text}" for mode, text in MODES.items()),
        epilog="After --, give targets, such as summarization/lexrank or agreement, and\n"
        "Snakemake's options, such as -n. `threadlab list targets` has every target.\n"
        "In test mode, pytest takes what follows --.",
    )
    reproduce.add_argument("mode", nargs="?", type=_mode, metavar="MODE")
    reproduce.add_argument("--name", metavar="RUN", help="run a variation, under results/RUN")
    reproduce.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a parameter of the variation, such as derailment.alpha=0.25",
    )
    reproduce.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="KEY=V1,V2",
        help="run one variation for each value, and end with a table and a figure of them all",
    )
    compare = commands.add_parser(
        "compare",
        help="show how two runs differ",
        description="Show the paired differences, changed verdicts and changed parameters of A "
        "against B. A run need not be finished.",
    )
    compare.add_argument("first", metavar="A", help="a run's name, or a predictions file")
    compare.add_argument("second", metavar="B", nargs="?", help="the same (default: accepted)")
    compare.add_argument("-o", "--output", type=Path, help="a CSV file to write every row to")
    accept = commands.add_parser("accept", help="copy the finished default run into reports/")
    accept.add_argument("study", nargs="?", choices=STUDIES)
    listing = commands.add_parser("list", help="show what there is")
    listing.add_argument(
        "what", choices=["models", "corpora", "targets", "parameters", "runs"], type=str.lower
    )
    listing.add_argument("--markdown", action="store_true", help="print a Markdown table")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with `arguments`, or those of the process, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    cut = words.index("--") if "--" in words and words[0] == "reproduce" else len(words)
    options, passed_on = _parser().parse_args(words[:cut]), words[cut + 1 :]
    try:
        if options.command in APPLYING:
            # Arrow's default allocator reserves a gibibyte, which a cap on memory may count.
            os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
            gc.disable()  # Collecting garbage among pandas' modules is a tenth of a short command.
            from threadlab.commands.apply import run

            gc.freeze()
            gc.enable()
            options.columns = dict(options.columns or [])
            return run(**vars(options))
        keep_caches_writable()
        if options.command == "list":
            from threadlab.commands.listing import print_list

            return print_list(options.what, options.markdown)
        if options.command == "compare":
            from threadlab.commands.compare import compare_runs

            return compare_runs(options.first, options.second, options.output)
        if options.command == "accept":
            from threadlab.commands.publish import accept

            return accept(options.study)
        if options.mode in ("test", "reports") and (options.name or options.set or options.sweep):
            raise ThreadlabError(f"--name, --set and --sweep do not apply to {options.mode}.")
        if options.mode == "test":
            from threadlab.commands.checks import run_checks

            return run_checks(passed_on)
        if options.mode == "reports":
            from threadlab.commands.publish import rebuild

            return rebuild(passed_on)
        from threadlab.commands.reproduce import reproduce

        return reproduce(options.mode, options.name, options.set, options.sweep, passed_on)
    except ThreadlabError as error:
        print(f"threadlab: {printable_lines(str(error))}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        message = FULL if says_full(str(error)) else str(error)
        print(f"threadlab: {printable_lines(message)}", file=sys.stderr)
        return 1
    except MemoryError:
        print("threadlab: out of memory. Free some, or give a smaller input.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = " The same command goes on from here." if options.command == "reproduce" else ""
        print(f"threadlab: interrupted.{resumes}", file=sys.stderr)
        return 130
