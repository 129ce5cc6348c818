"""An entry for each export that threadlab knows. docs/using.md has a table that is made from these.

In a path, `|` separates alternatives and `^` is the object that holds a record. A number in JSON
arrives as text, since it may be an id.
"""

import html
import re
from contextlib import suppress
from typing import Any

from threadlab.importing.exports.entry import Export, Field, Record, get, joined


def _algolia_story(item: Record) -> Any:
    while not item.get("story_id") and item["^"] and "id" in item["^"]:
        item = item["^"]
    return get(item, "story_id|objectID|id")


def _bluesky_id(uri: Any) -> str | None:
    return str(uri).rpartition("/")[2] if uri else None


def _discord_link(message: Record) -> Any:
    """A forwarded message has a reference too, of type 1, but is no reply."""
    forwards = get(message, "reference.type|message_reference.type") in ("1", "Forward")
    return None if forwards else get(message, "reference.messageId|message_reference.message_id")


def _discourse_text(post: Record) -> str:
    if post.get("hidden") and "flagged by the community" in str(post.get("cooked")):
        return ""
    is_first = post.get("post_number") == "1"
    return joined(*["^.^.title"] if is_first else [], "cooked|raw")(post)


def _github_thread(record: Record) -> Any:
    """The output of `gh` has only the fields that were asked for, so any of these must do."""
    issue = record["^"] or record
    comments = [c for c in issue.get("comments") or [] if isinstance(c, dict) and c.get("url")]
    address = str(comments[0]["url"]).partition("#")[0] if comments else "1"
    return get(issue, "number|url|id|title") or address


def _lemmy_link(view: Record) -> str | None:
    """A comment's path lists 0, its ancestors and itself."""
    *ancestors, _ = str(get(view, "comment.path")).split(".")
    return ancestors[-1] if len(ancestors) > 1 else None


def _from_meta(paths: str) -> Any:
    """Return a field of Meta's downloads, which write each byte of UTF-8 as a character."""

    def repaired(message: Record) -> Any:
        with suppress(UnicodeError, AttributeError):
            return get(message, paths).encode("latin-1").decode()
        return get(message, paths)

    return repaired


def _meta_text(message: Record) -> str:
    text = str(_from_meta("content|text")(message) or "")
    is_attachment = re.fullmatch(r"(?:\S+ ){1,4}sent an attachment\.", text)
    return "" if is_attachment or get(message, "is_unsent|isUnsent") else text


def _mastodon_context(status: Record) -> Any:
    """A context lacks the status that it is of, so its two lists are not linked to each other."""
    first = (get(status, "^.ancestors") or get(status, "^.descendants") or [{}])[0]
    return get(first, "in_reply_to_id|id") if isinstance(first, dict) else None


def _stack_link(post: Record) -> Any:
    return (
        get(post, "^.answer_id|^.question_id")
        or ("answer_id" in post and post.get("question_id"))
        or None
    )


def _telegram_text(message: Record) -> str:
    """Put a message together from its pieces. What it forwards is a quotation."""

    def quoted(text: str) -> str:
        return "\n> " + text.replace("\n", "\n> ") + "\n\n"

    def piece(entity: Any) -> str:
        if not isinstance(entity, dict):
            return str(entity)
        text, kind = str(entity.get("text", "")), entity.get("type")
        if kind == "pre":
            return f"\n```\n{text}\n```\n"
        return quoted(text) if kind == "blockquote" else text

    pieces = message.get("text") or ""
    text = "".join(map(piece, pieces if isinstance(pieces, list) else [pieces]))
    return quoted(text) if text and "forwarded_from" in message else text


def _tweet_reference(tweet: Record, kind: str) -> Any:
    references = (r for r in tweet.get("referenced_tweets") or [] if isinstance(r, dict))
    return next(
        (reference.get("id") for reference in references if reference.get("type") == kind), None
    )


def _youtube(name: str) -> str:
    return f"snippet.topLevelComment.snippet.{name}|snippet.{name}"


REDDIT_FIELDS: dict[str, Field] = {
    "conversation_id": lambda post: (
        post.get("link_id") or (None if post.get("parent_id") else f"t3_{post.get('id')}")
    ),
    "id": "id",
    "reply_to": "parent_id",
    "speaker": "author",
    "text": joined("title", "selftext", "body"),
    "timestamp": "created_utc",
}
# The API numbers its types of message, and the exporter names the commoner ones.
DISCORD_NOTICE = re.compile(r"(?i)(?!(?:0|19|20|23)\b)\d|Recipient|Call|Channel|Guild|Thread|Poll")
SLACK_CHANNEL = "^.channel_name|channel_id|channel.id|channel"
SLACK_COMMENT = re.compile(r"None|bot_message|me_message|file_(?:share|comment)|\w+cast|tombstone")
META_NOTICE = re.compile(
    r"Liked a message|Reacted \S+ to your message ?|(?:[A-Z]\S* ){1,4}(?:left the group"
    r"|named the group .*|(?:added|removed) .* (?:to|from) the group|changed the group photo)\."
)
SLACK = Export(
    name="Slack: a workspace's export, as a folder or zip, its daily files, or the API's messages",
    markup="chat",
    records=("", "messages"),
    signs="ts type text",
    lacks="author parent_id thread_id",
    fields={
        "conversation_id": lambda m: get(m, f"thread_ts|{SLACK_CHANNEL}") or "channel",
        "id": "ts",
        "reply_to": lambda message: None,
        "speaker": "user_name|user|username|bot_id",
        "text": "text",
        "timestamp": "ts",
    },
    is_comment=lambda m: "ts" in m and SLACK_COMMENT.fullmatch(str(m.get("subtype"))),
    chat=True,
)
JSON_EXPORTS = [
    Export(
        name="Bluesky: a thread, a feed or a search from the API",
        markup="chat",
        records=("thread", "feed", "posts"),
        nested=("parent", "replies"),
        signs="post.record.text|record.text post.cid|cid",
        fields={
            "conversation_id": lambda view: _bluesky_id(
                get(view, "post.record.reply.root.uri|record.reply.root.uri|post.uri|uri")
            ),
            "id": lambda view: _bluesky_id(get(view, "post.uri|uri")),
            "reply_to": lambda view: _bluesky_id(
                get(view, "post.record.reply.parent.uri|record.reply.parent.uri")
            ),
            "speaker": "post.author.handle|author.handle",
            "text": "post.record.text|record.text",
            "timestamp": "post.record.createdAt|record.createdAt",
        },
        is_comment=lambda view: (
            get(view, "post.record|record") and "Repost" not in str(get(view, "reason.$type"))
        ),
    ),
    Export(
        name="Discord: JSON from DiscordChatExporter, or the API's messages",
        markup="chat",
        records=("", "messages"),
        signs="id content author.id timestamp channel_id|^.guild",
        fields={
            "conversation_id": "channel_id|^.channel.id",
            "id": "id",
            "reply_to": _discord_link,
            "speaker": "author.username|author.name",
            "text": "content",
            "timestamp": "timestamp",
        },
        is_comment=lambda m: "content" in m and not DISCORD_NOTICE.match(str(m.get("type"))),
        chat=True,
    ),
    Export(
        name="Discourse: a topic's JSON",
        markup="forum",
        records=("post_stream.posts",),
        signs="post_number cooked|raw",
        fields={
            "conversation_id": "topic_id|^.^.id",
            "id": "post_number",
            # A post with no link answers the topic, and so its opening post.
            "reply_to": lambda post: (
                post.get("reply_to_post_number")
                or (None if post.get("post_number") == "1" else "1")
            ),
            "speaker": "username",
            "text": _discourse_text,
            "timestamp": "created_at",
        },
        is_comment=lambda post: post.get("post_type") != "3" and not post.get("action_code"),
    ),
    Export(
        name="GitHub: issues or pull requests from `gh … --json`",
        markup="github",
        records=("",),
        nested=("comments", "reviews"),
        signs="authorAssociation body author ^.comments|^.reviews",
        fields={
            "conversation_id": _github_thread,
            "id": lambda record: record.get("id") if record["^"] else _github_thread(record),
            "reply_to": lambda record: None,
            "speaker": "author.login",
            "text": joined("title", "body"),
            "timestamp": "createdAt|submittedAt",
        },
        is_comment=lambda record: get(record, "title|body"),  # An approval may have no words.
        chat=True,
    ),
    Export(
        name="GitHub: an issue's comments from the REST API",
        markup="github",
        signs="issue_url user body",
        fields={
            "conversation_id": "issue_url",
            "id": "id",
            "reply_to": lambda comment: None,
            "speaker": "user.login",
            "text": "body",
            "timestamp": "created_at",
        },
        chat=True,
    ),
    Export(
        name="Hacker News: items from the API, alone or as `post` and `comments`",
        markup="forum",
        records=("", "post", "comments"),
        signs="by time type kids|parent text|title",
        lacks="thread",
        fields={
            "id": "id",
            "reply_to": "parent",
            "speaker": "by",
            "text": joined("title", "text"),
            "timestamp": "time",
        },
        is_comment=lambda item: "id" in item and item.get("type") != "pollopt",
    ),
    Export(
        name="Hacker News: an item or a search from Algolia",
        markup="forum",
        records=("", "hits"),
        nested=("children",),
        signs="story_id objectID|children objectID|author text|comment_text|title",
        fields={
            "conversation_id": _algolia_story,
            "id": "objectID|id",
            "reply_to": "parent_id",
            "speaker": "author",
            "text": joined("title", "text|comment_text|story_text"),
            "timestamp": "created_at",
        },
        is_comment=lambda item: get(item, "objectID|id"),
    ),
    Export(
        name="Lemmy: comments from the API",
        markup="markdown",
        records=("", "comments"),
        signs="comment.path comment.content creator",
        fields={
            "conversation_id": "comment.post_id",
            "id": "comment.id",
            "reply_to": _lemmy_link,
            "speaker": "creator.name",
            "text": "comment.content",
            "timestamp": "comment.published|comment.published_at",
        },
        is_comment=lambda view: "comment" in view,
    ),
    Export(
        name="Mastodon: statuses, or the context of one",
        markup="forum",
        records=("", "ancestors", "descendants"),
        signs="in_reply_to_id account spoiler_text",
        fields={
            "conversation_id": _mastodon_context,
            "id": "id",
            "reply_to": "in_reply_to_id",
            "speaker": "account.acct",
            "text": joined("spoiler_text", "content"),
            "timestamp": "created_at",
        },
        is_comment=lambda status: "account" in status and not status.get("reblog"),
    ),
    Export(
        name="Messenger or Instagram: a chat from Meta's download",
        markup="chat",
        records=("messages",),
        signs="sender_name|senderName ^.participants timestamp_ms|timestamp content|text",
        fields={
            "conversation_id": _from_meta("^.thread_path|^.title|^.threadName"),
            "speaker": _from_meta("sender_name|senderName"),
            "text": _meta_text,
            "timestamp": "timestamp_ms|timestamp",
        },
        is_comment=lambda m: (
            not ({"call_duration", "users"} & m.keys() or META_NOTICE.fullmatch(_meta_text(m)))
        ),
        chat=True,
        newest_first=True,
    ),
    Export(
        name="Reddit: a Pushshift or Arctic Shift dump",
        markup="markdown",
        records=("", "data"),
        signs="subreddit|subreddit_id created_utc id author body|selftext link_id|selftext",
        lacks="text comments submission_id",
        is_comment=lambda post: "data" not in post,
        fields=REDDIT_FIELDS,
    ),
    Export(
        name="Reddit: a listing from the API",
        markup="markdown",
        records=("data.children.data",),
        nested=("replies.data.children.data",),
        signs="^.kind created_utc body|selftext",
        fields=REDDIT_FIELDS,
        is_comment=lambda post: get(post, "^.kind") != "more",
    ),
    SLACK,
    Export(
        name="Stack Exchange: questions, answers or comments from the API",
        markup="markdown",
        records=("items",),
        nested=("answers", "comments"),
        signs="creation_date comment_id|answer_id|question_id body|body_markdown",
        fields={
            "conversation_id": "question_id|^.question_id|^.^.question_id|post_id",
            "id": "comment_id|answer_id|question_id",
            "reply_to": _stack_link,
            "speaker": lambda post: html.unescape(str(get(post, "owner.display_name") or "")),
            "text": lambda post: joined(
                *[] if "answer_id" in post else ["title"], "body|body_markdown"
            )(post),
            "timestamp": "creation_date",
        },
        chat=True,
    ),
    Export(
        name="Telegram: JSON from Telegram Desktop, of one chat or of all",
        markup="chat",
        records=("messages", "chats.list.messages", "left_chats.list.messages"),
        signs="from_id|actor_id date text",
        fields={
            "conversation_id": "^.id|^.name",
            "id": "id",
            "reply_to": lambda m: None if "reply_to_peer_id" in m else m.get("reply_to_message_id"),
            "speaker": "from|from_id",
            "text": _telegram_text,
            "timestamp": "date_unixtime|date",
        },
        is_comment=lambda message: message.get("type") != "service",
        chat=True,
    ),
    Export(
        name="X (Twitter): posts from version 2 of the API, or from twarc",
        markup="chat",
        records=("", "data"),
        signs="id text referenced_tweets|edit_history_tweet_ids|reply_settings",
        fields={
            "conversation_id": "conversation_id",
            "id": "id",
            "reply_to": lambda tweet: _tweet_reference(tweet, "replied_to"),
            "speaker": "author.username|author_id",
            "text": "note_tweet.text|text",
            "timestamp": "created_at",
        },
        is_comment=lambda tweet: "id" in tweet and not _tweet_reference(tweet, "retweeted"),
    ),
    Export(
        name="YouTube: comments from the API",
        markup="chat",
        records=("items",),
        nested=("replies.comments",),
        signs="kind snippet.topLevelComment|snippet.textDisplay",
        fields={
            "conversation_id": "snippet.videoId|^.^.snippet.videoId",
            "id": "id",
            "reply_to": "snippet.parentId",
            "speaker": _youtube("authorDisplayName"),
            "text": f"{_youtube('textOriginal')}|{_youtube('textDisplay')}",
            "timestamp": _youtube("publishedAt"),
        },
    ),
    Export(
        name="YouTube: the `.info.json` of yt-dlp",
        markup="chat",
        records=("comments",),
        signs="parent text ^.formats|^.extractor",
        fields={
            "conversation_id": "^.id",
            "id": "id",
            "reply_to": "parent",
            "speaker": "author",
            "text": "text",
            "timestamp": "timestamp",
        },
    ),
]

# `files` turns these into records that have our own names.
AS_NAMED = {name: name for name in ("id", "reply_to", "speaker", "text", "timestamp")}
DISQUS = Export(
    name="Disqus: a site's XML export",
    markup="forum",
    fields=AS_NAMED | {"conversation_id": "conversation_id"},
)
MBOX = Export(name="E-mail: an mbox file, such as a list's archive", markup="mail", fields=AS_NAMED)
WHATSAPP = Export(
    name="WhatsApp: an exported chat, as text or as a zip",
    markup="chat",
    fields={"speaker": "speaker", "text": "text"},
    is_comment=lambda message: message["speaker"],
    chat=True,
)
# The general reader reads this one, which it knows by the prefixes of its links.
REDDIT_TABLE = Export(name="Reddit: a table, such as one from PRAW", markup="markdown", fields={})
EXPORTS = sorted([*JSON_EXPORTS, DISQUS, MBOX, WHATSAPP, REDDIT_TABLE], key=lambda e: e.name)
