"""Threads in the shapes in which sites export them. The samples are model-written."""

import json
import re
import shlex

import pandas as pd
import pytest

from threadlab.errors import ThreadlabError

T = 1_700_000_000


def iso(minute):
    return f"2024-03-01T10:{minute:02}:00Z"


def lines(*objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


def outline(table):
    """Return each comment as `conversation/id<parent speaker: text`."""
    return [
        f"{row.conversation_id}/{row.id}<{row.reply_to} {row.speaker}: {row.text}"
        for row in table.drop(columns="parent").fillna("").itertuples()
    ]


def reddit(name, parent, author, body, minute, **more):
    return {
        "subreddit_id": "t5_2qh",
        "author_fullname": f"t2_{author}",
        "id": name,
        "name": f"t1_{name}",
        "parent_id": parent,
        "link_id": "t3_p1",
        "author": author,
        "body": body,
        "body_html": f"&lt;p&gt;{body}&lt;/p&gt;",
        "created": T - 3600.0 * minute,
        "created_utc": T + 60.0 * minute,
        "edited": False,
        "gildings": {},
        "score": 1,
    } | more


def listing(*things):
    children = [{"kind": kind, "data": data} for kind, data in things]
    return {"kind": "Listing", "data": {"after": None, "children": children}}


def youtube(name, author, text, minute, **more):
    snippet = {
        "channelId": "UCx",
        "videoId": "v1",
        "textDisplay": f"<b>{text}</b>",
        "textOriginal": text,
        "authorDisplayName": author,
        "authorChannelId": {"value": f"UC{author}"},
        "likeCount": 0,
        "publishedAt": iso(minute),
        "updatedAt": iso(59 - minute),
    }
    return {"kind": "youtube#comment", "etag": f"e{name}", "id": name, "snippet": snippet | more}


def youtube_thread(top, *replies):
    snippet = {"videoId": "v1", "topLevelComment": top, "totalReplyCount": len(replies)}
    thread = {"kind": "youtube#commentThread", "id": top["id"], "snippet": snippet}
    return thread | ({"replies": {"comments": replies}} if replies else {})


def github(name, issue, login, body, minute, **more):
    return {
        "url": f"api/comments/{name}",
        "issue_url": f"api/issues/{issue}",
        "id": name,
        "node_id": f"IC_{name}",
        "user": login and {"login": login, "id": 9, "type": "User"},
        "created_at": iso(minute),
        "author_association": "NONE",
        "body": body,
        "reactions": {"total_count": 0, "+1": 0},
    } | more


def discourse(name, number, parent, username, text):
    return {
        "id": name,
        "name": "",
        "username": username,
        "created_at": iso(number),
        "cooked": f"<p>{text}</p>",
        "post_number": number,
        "reply_count": 1,
        "reply_to_post_number": parent,
        "topic_id": 77,
        "user_id": 5,
        "actions_summary": [{"id": 2, "count": 1}],
    }


def slack(second, user, text, thread=None, **more):
    blocks = [{"type": "rich_text", "elements": [{"type": "text", "text": text}]}]
    message = {"type": "message", "user": user, "text": text, "ts": f"{T + second}.000100"}
    links = {"thread_ts": f"{T + thread}.000100"} if thread is not None else {}
    return message | {"client_msg_id": f"m{second}", "team": "T1", "blocks": blocks} | links | more


def discord(name, username, content, minute, **more):
    author = {"id": f"9{name}", "username": username, "global_name": None}
    message = {"id": name, "type": 0, "content": content, "channel_id": "55", "author": author}
    return message | {"embeds": [], "timestamp": iso(minute), "edited_timestamp": None} | more


def mastodon(name, parent, acct, text, minute):
    return {
        "id": name,
        "created_at": iso(minute),
        "in_reply_to_id": parent,
        "in_reply_to_account_id": parent and "3",
        "spoiler_text": "",
        "replies_count": 1,
        "content": f"<p>{text}</p>",
        "reblog": None,
        "account": {"id": "3", "username": acct, "acct": acct, "created_at": iso(0)},
        "mentions": [{"id": "3", "acct": "ash"}],
    }


def stack(author, body, minute, **ids):
    owner = {"account_id": 1, "user_id": minute, "display_name": author}
    return {"owner": owner, "score": 0, "creation_date": T + 60 * minute, "body": body} | ids


POST = {"id": "p1", "name": "t3_p1", "author": "ash", "title": "Lanes", "selftext": "Keep it."}
POST |= {"created_utc": T, "num_comments": 2, "url": "r/town/p1"}
FIRST, SECOND = reddit("a1", "t3_p1", "elm", "No.", 1), reddit("a2", "t1_a1", "fir", "Yes.", 2)
MORE = ("more", {"count": 9, "name": "t1__", "id": "_", "parent_id": "t3_p1", "children": ["z"]})
REDDIT = ["t3_p1/a1< elm: No.", "t3_p1/a2<a1 fir: Yes."]
REDDIT_WITH_POST = ["t3_p1/p1< ash: Lanes\n\nKeep it.", "t3_p1/a1<p1 elm: No.", REDDIT[1]]
YOUTUBE = {
    "kind": "youtube#commentThreadListResponse",
    "pageInfo": {"totalResults": 2},
    "items": [
        youtube_thread(youtube("U2", "@fir", "Nice.", 5)),
        youtube_thread(
            youtube("U1", "@ash", "Hi.", 1), youtube("U1.r", "@elm", "No.", 2, parentId="U1")
        ),
    ],
}
ISSUES = [
    github(11, 1, "ash", "Fails.", 1),
    github(12, 2, None, "Ok.", 2),
    github(13, 1, "elm", "No.", 3),
]
GH_COMMENT = {"author": {"login": "ash"}, "authorAssociation": "NONE", "body": "Hi."}
ISSUES_READ = [
    "api/issues/1/11< ash: Fails.",
    "api/issues/1/13<11 elm: No.",
    "api/issues/2/12< : Ok.",
]
SLACK = [
    slack(0, "U1", "Lunch?", 0, reply_count=1, replies=[{"user": "U2", "ts": f"{T + 9}.000100"}]),
    slack(5, "U3", "Deployed."),
    slack(9, "U2", "Yes.", 0, parent_user_id="U1"),
]
SLACK_READ = [
    f"{T}.000100/{T}.000100< U1: Lunch?",
    f"{T}.000100/{T + 9}.000100<{T}.000100 U2: Yes.",
    f"channel/{T + 5}.000100< U3: Deployed.",
]

# The file's name, its content, a value of --records that fits it, and what is read.
EXPORTS = {
    "Pushshift comments": ("RC_2023-11", lines(SECOND, FIRST), None, REDDIT),
    "Pushshift with posts": ("a.ndjson", lines(FIRST, POST, SECOND), None, REDDIT_WITH_POST),
    "Reddit's API": (
        "a.json",
        [
            listing(("t3", POST)),
            listing(
                ("t1", FIRST | {"replies": listing(("t1", SECOND | {"replies": ""}), MORE)}), MORE
            ),
        ],
        "data.children",
        REDDIT_WITH_POST,
    ),
    "PRAW": (
        "a.csv",
        ",comment_id,parent_id,post_id,title,author,comment_body,created_utc\n"
        f"0,a1,t3_p1,p1,Lanes,elm,No.,{T}.0\n1,a2,t1_a1,p1,Lanes,,,{T + 1}.0\n"
        f"2,b1,t3_p2,p2,Cake,fir,Yum.,{T}.0\n",
        None,
        ["p1/a1< elm: No.", "p1/a2<a1 : ", "p2/b1< fir: Yum."],
    ),
    "PRAW with only links": (
        "a.csv",
        "id,parent_id,body\na1,t3_p1,No.\nb1,t3_p2,Yum.\na2,t3_p1,Yes.\n",
        None,
        ["t3_p1/a1< : No.", "t3_p1/a2< : Yes.", "t3_p2/b1< : Yum."],
    ),
    "YouTube's API": (
        "a.json",
        YOUTUBE,
        "items",
        ["v1/U1< @ash: Hi.", "v1/U1.r<U1 @elm: No.", "v1/U2< @fir: Nice."],
    ),
    "yt-dlp": (
        "a.info.json",
        {
            "id": "v1",
            "title": "Lanes",
            "timestamp": T,
            "channel_id": "UCx",
            "formats": [{"format_id": "18"}],
            "comments": [
                {"id": "U1", "parent": "root", "text": "Hi.", "author": "@ash", "timestamp": T},
                {"id": "U1.r", "parent": "U1", "text": "No.", "author": "@elm", "timestamp": T},
            ],
        },
        "comments",
        ["v1/U1< @ash: Hi.", "v1/U1.r<U1 @elm: No."],
    ),
    "GitHub's API": ("a.json", ISSUES, None, ISSUES_READ),
    "GitHub in pages": (
        "a.json",
        json.dumps(ISSUES[:2]) + json.dumps(ISSUES[2:]),
        None,
        ISSUES_READ,
    ),
    "GitHub by pandas": ("a.csv", pd.json_normalize(ISSUES).to_csv(), None, ISSUES_READ),
    "gh issue list": (
        "a.json",
        [{"number": n, "comments": [{"id": f"IC{n}"} | GH_COMMENT]} for n in (4, 5)],
        "comments",
        ["4/IC4< ash: Hi.", "5/IC5< ash: Hi."],
    ),
    "Discourse": (
        "a.json",
        {
            "post_stream": {
                "posts": [
                    discourse(2, 1, None, "ash", "Fails."),
                    discourse(3, 2, None, "elm", "Why?"),
                    discourse(9, 3, 2, "ash", "Size."),
                ],
                "stream": [2, 3, 9],
            },
            "suggested_topics": [{"id": 8, "title": "Other"}],
            "id": 77,
            "title": "Export",
        },
        "post_stream.posts",
        [
            "77/1< ash: Export\n\n<p>Fails.</p>",
            "77/2<1 elm: <p>Why?</p>",
            "77/3<2 ash: <p>Size.</p>",
        ],
    ),
    "Slack's export": ("2023-11-14.json", SLACK, None, SLACK_READ),
    "Slack's API": ("a.json", json.dumps({"ok": True, "messages": SLACK}), "messages", SLACK_READ),
    "Discord's API": (
        "a.json",
        [
            discord(
                "2",
                "elm",
                "No.",
                2,
                message_reference={"channel_id": "55", "message_id": "1"},
                referenced_message=discord("1", "ash", "Hi.", 1),
            ),
            discord("1", "ash", "Hi.", 1),
        ],
        None,
        ["55/1< ash: Hi.", "55/2<1 elm: No."],
    ),
    "DiscordChatExporter": (
        "a.csv",
        f"AuthorID,Author,Date,Content,Attachments,Reactions\n7,ash,{iso(1)},Hi.,,\n"
        f"8,elm,{iso(2)},No.,,\n7,ash,{iso(3)},Oh.,,\n",
        None,
        ["1/1< ash: Hi.", "1/2<1 elm: No.", "1/3<2 ash: Oh."],
    ),
    "Hacker News items": (
        "a.jsonl",
        lines(
            {"by": "ash", "id": 10, "kids": [11], "time": T, "title": "Lanes", "type": "story"},
            {"deleted": True, "id": 11, "kids": [12], "parent": 10, "time": T + 1},
            {"by": "fir", "id": 12, "parent": 11, "text": "Yes.", "time": T + 2},
        ),
        None,
        ["10/10< ash: Lanes", "10/11<10 : ", "10/12<11 fir: Yes."],
    ),
    "Hacker News without stories": (
        "a.csv",
        "id,by,parent,text\n11,elm,10,No.\n12,fir,11,Yes.\n21,ash,20,Hm.\n",
        None,
        ["10/11< elm: No.", "10/12<11 fir: Yes.", "20/21< ash: Hm."],
    ),
    "Hacker News tree": (
        "a.json",
        {"id": 10, "author": "ash", "title": "Lanes", "text": None, "story_id": 10}
        | {
            "children": [
                {"id": 11, "author": "elm", "text": "No.", "parent_id": 10, "children": []}
            ]
        },
        None,
        ["10/10< ash: Lanes", "10/11<10 elm: No."],
    ),
    "Hacker News search": (
        "a.json",
        {"hits": [{"objectID": "11", "comment_text": "No.", "parent_id": 10, "story_id": 10}]},
        "hits",
        ["10/11< : No."],
    ),
    "Mastodon": (
        "a.json",
        {
            "ancestors": [mastodon("101", None, "ash", "Hi.", 1)],
            "descendants": [mastodon("102", "101", "elm", "No.", 2)],
        },
        "ancestors,descendants",
        ["101/101< ash: <p>Hi.</p>", "101/102<101 elm: <p>No.</p>"],
    ),
    "Stack Exchange comments": (
        "a.json",
        {
            "items": [
                stack("elm", "No.", 2, post_id=7, comment_id=2, reply_to_user={"user_id": 1}),
                stack("ash", "Hi.", 1, post_id=7, comment_id=1),
                stack("fir", "Ok.", 3, post_id=8, comment_id=3),
            ],
            "has_more": False,
        },
        "items",
        ["7/1< ash: Hi.", "7/2<1 elm: No.", "8/3< fir: Ok."],
    ),
    "Stack Exchange questions": (
        "a.json",
        {
            "items": [
                stack("ash", "How?", 1, question_id=7, title="Lanes")
                | {
                    "answers": [
                        stack("elm", "So.", 2, question_id=7, answer_id=8)
                        | {"comments": [stack("fir", "No.", 3, post_id=8, comment_id=90)]}
                    ]
                }
            ]
        },
        "items",
        ["7/7< ash: Lanes\n\nHow?", "7/8<7 elm: So.", "7/90<8 fir: No."],
    ),
    "Stack Exchange Data Explorer": (
        "a.csv",
        "Id,PostId,Score,Text,CreationDate,UserDisplayName,UserId\n"
        f"1,7,0,Hi.,{iso(1)},,31\n2,8,1,Ok.,{iso(2)},gone,\n3,7,2,No.,{iso(3)},,32\n"
        f"4,7,0,Oh.,{iso(4)},,31\n",
        None,
        ["7/1< 31: Hi.", "7/3<1 32: No.", "7/4<3 31: Oh.", "8/2< : Ok."],
    ),
    "Replies that are only nested": (
        "a.jsonl",
        lines({"text": "a", "replies": [{"text": "b"}, {"text": "c"}]}, {"text": "d"}),
        None,
        ["1/1< : a", "1/2<1 : b", "1/3<1 : c", "4/4< : d"],
    ),
    "Threads that hold their comments": (
        "a.json",
        {"threads": [{"id": name, "posts": [{"id": 1, "message": "Hi."}]} for name in "AB"]},
        "threads.posts",
        ["A/1< : Hi.", "B/1< : Hi."],
    ),
    "Threads by name": (
        "a.json",
        {name: [{"text": "Hi."}] for name in "AB"},
        "*",
        ["A/1< : Hi.", "B/2< : Hi."],
    ),
    "Comments by id": (
        "a.json",
        {"comments": {"a": {"text": "Hi."}, "b": {"text": "No.", "parent": "a"}}},
        "comments.*",
        ["a/a< : Hi.", "a/b<a : No."],
    ),
    "An answer with a message of its own": (
        "a.json",
        {"message": "ok", "data": [{"id": 1, "text": "Hi."}]},
        "data",
        ["1/1< : Hi."],
    ),
}
UNKNOWN = list(EXPORTS)[-4:]  # These are no site's, so they need the option.


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_goes_in_as_it_is_or_with_the_option_that_is_named(read, export):
    name, content, records, expected = EXPORTS[export]
    if export in UNKNOWN:
        with pytest.raises(ThreadlabError, match=f"--records {re.escape(shlex.quote(records))} "):
            read(content, name)
    else:
        assert outline(read(content, name)) == expected
    assert outline(read(content, name, records=records)) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("post_id,text\n7,a\n8,b\n7,c\n", ["7/1< : a", "7/3<1 : c", "8/2< : b"]),
        ("post_id,text\n7,a\n8,b\n", ["1/7< : a", "1/8<7 : b"]),
        ("id,post_id,text\n1,7,a\n2,8,b\n", ["7/1< : a", "8/2< : b"]),
        ("thread_id,post_id,text\nA,1,a\nA,2,b\nB,1,c\n", ["A/1< : a", "A/2<1 : b", "B/1< : c"]),
        ("post_id,parent_id,comment\n7,,a\n8,7,b\n", ["7/7< : a", "7/8<7 : b"]),
        ("id,post_id,parent_id,text\n1,7,,a\n2,8,7,b\n", ["7/7< : a", "7/8<7 : b"]),
        ("id,post_id,parent_id,text\n1,7,7,a\n2,8,8,b\n", ["7/1< : a", "8/2< : b"]),
        ("id,comment_id,parent_id,text\n1,x,,a\n2,y,x,b\n", ["x/x< : a", "x/y<x : b"]),
        ("link_id,id,text\nt3_p,a,a\np,b,b\n", ["t3_p/a< : a", "t3_p/b<a : b"]),
        ("Date,Time,Message\n2024-01-01,10:00,b\n2024-01-01,09:00,a\n", ["1/2< : a", "1/1<2 : b"]),
        ("Comment\nhello, message\ntext\n", ["1/1< : hello, message", "1/2<1 : text"]),
        ("Message\nid,body\n1,a\n", ["1/1< : a"]),
        ("id,likes,depth,text\n1,0,0,a\n2,1,1,b\n", ["1/1< : a", "1/2<1 : b"]),
        ("id,title,selftext\np,A,a\nq,B,\n", ["p/p< : A\n\na", "q/q< : B"]),
        ("id,link_id,parent_id,body\nq,,,a\nc,t3_p,t3_p,b\n", ["q/q< : a", "t3_p/c< : b"]),
        ("ts,text\n5,b\n5,c\n4,a\n", ["1/3< : a", "1/1<3 : b", "1/2<1 : c"]),
        ("text,body\na,b\n", ["1/1< : a"]),
        ("published,date,text\nyes,2,b\nyes,1,a\n", ["1/2< : a", "1/1<2 : b"]),
    ],
)
def test_a_name_is_decided_by_the_other_columns_and_by_uniqueness(read, content, expected):
    assert outline(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "named", "expected"),
    [
        ("id,Was gesagt\n1,a b\n", "text=Was gesagt", ["1/1< : a b"]),
        ("body,comment\na,b\n", "text=body", ["1/1< : a"]),
        ("post_id,comment\n7,a\n8,b\n", "conversation_id=post_id", ["7/1< : a", "8/2< : b"]),
        ("Thread Title,text\nA,a\nB,b\n", "conversation_id=Thread Title", ["A/1< : a", "B/2< : b"]),
        (
            "case_id,text\nA,a\nB,b\nA,c\n",
            "conversation_id=case_id",
            ["A/1< : a", "A/3<1 : c", "B/2< : b"],
        ),
        (
            "id,padre,text\n1,,a\n2,1,b\n3,1,c\n",
            "reply_to=padre",
            ["1/1< : a", "1/2<1 : b", "1/3<1 : c"],
        ),
        ("id,up,text\nk2,k1,b\nk1,,a\n", "reply_to=up", ["k1/k1< : a", "k1/k2<k1 : b"]),
        (
            "id,responding_to,text\n2,1,b\n1,0,a\n",
            "reply_to=responding_to",
            ["1/1< : a", "1/2<1 : b"],
        ),
        (
            "name,parent_id,body\nt1_a,t3_p,a\nt1_b,t1_a,b\n",
            "id=name",
            ["t3_p/t1_a< : a", "t3_p/t1_b<t1_a : b"],
        ),
        (
            "id,comment_id,body\np,a,a\np,b,b\nq,c,c\n",
            "conversation_id=id",
            ["p/a< : a", "p/b<a : b", "q/c< : c"],
        ),
        ("key,parent_id,text\nx,,a\ny,x,b\n", "id=key", ["x/x< : a", "x/y<x : b"]),
        (
            "id,author,in_reply_to,text\n1,ash,,a\n2,elm,ash,b\n",
            "reply_to=",
            ["1/1< ash: a", "1/2<1 elm: b"],
        ),
    ],
)
def test_a_column_in_doubt_is_refused_with_an_option_that_works(read, content, named, expected):
    with pytest.raises(ThreadlabError, match=re.escape(f"--columns {shlex.quote(named)} ")):
        read(content)
    assert outline(read(content, columns=dict([named.split("=")]))) == expected


def test_links_inside_a_list_of_references_are_not_passed_over(read):
    reference = {"references": [{"id": "900001"}]}
    tweets = [{"id": f"90000{n}", "text": "x"} | (reference if n > 1 else {}) for n in (1, 2, 3)]
    with pytest.raises(ThreadlabError, match=r"reply_to=references\.0\.id "):
        read(tweets, "a.json")
    table = read(tweets, "a.json", columns={"reply_to": "references.0.id"})
    assert list(table["reply_to"].dropna()) == ["900001", "900001"]


def test_a_second_thread_is_noticed_however_late_it_starts(read):
    content = "debate,text\n" + "A,a\n" * 12_000 + "B,b\n"
    with pytest.raises(ThreadlabError, match="conversation_id=debate"):
        read(content)
    assert set(read(content, columns={"conversation_id": ""})["conversation_id"]) == {"1"}


def test_dotted_paths_reach_into_objects_and_lists_and_outrank_the_usual_names(read, caplog):
    comment = {"text": "other", "parts": [{"value": "Hi."}], "who": {"Nick Name": "ash"}}
    columns = {"text": "parts.0.value", "speaker": "who.nick_name"}
    assert outline(read([comment], "a.json", columns=columns)) == ["1/1< ash: Hi."]
    assert "Columns: who.Nick Name as speaker, parts.0.value as text." in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"columns": {"speaker": "user.nick"}},
            "no column named user.nick. .* user.login, user.id",
        ),
        ({"columns": {"body": "text"}}, "body is not a column that can be named"),
        ({"records": "data"}, "has no list at data. It holds no lists"),
        ({"encoding": "base64"}, "'base64' is not a text encoding"),
    ],
)
def test_a_mistaken_option_is_explained(read, options, message):
    with pytest.raises(ThreadlabError, match=message):
        read(ISSUES, "a.json", **options)


@pytest.mark.parametrize(
    "content",
    [
        {"data": [{"id": 1, "text": "Hi."}, {"id": 1, "text": "No."}]},
        {"data": [{"text": "Hi."}, {"text": ["in", {"pieces": 2}]}]},
    ],
)
def test_an_option_that_would_be_refused_in_turn_is_not_suggested(read, content):
    with pytest.raises(ThreadlabError) as refusal:
        read(content, "a.json")
    assert "--records data" not in str(refusal.value)
