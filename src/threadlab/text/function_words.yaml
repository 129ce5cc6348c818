# Model-written word lists: the function words of the open lexicon. `*` matches any ending.
pronoun_i: i me my mine myself i'm i've i'd i'll im
pronoun_we: we us our ours ourselves we're we've we'd we'll let's
pronoun_you: you your yours yourself yourselves you're you've you'd you'll ya u ur
pronoun_shehe: he him his himself she her hers herself he's she's he'd she'd he'll she'll
pronoun_they: they them their theirs themselves they're they've they'd they'll
pronoun_impersonal: it its itself it's this that that's these those something anything everything someone anyone everyone somebody anybody
article: a an the
preposition: about above across after against among around at before behind below between by during for from in inside into near of off on onto over through to toward towards under upon with within without
auxiliary: am is are was were be been being do does did have has had can could may might must shall should will would
conjunction: and or but nor so yet because although though while whereas unless since if whether
negation: no not never none nobody nothing nowhere neither nor cannot can't don't doesn't didn't isn't aren't wasn't weren't won't wouldn't shouldn't couldn't haven't hasn't hadn't ain't dont cant doesnt
assent: yes yeah yep yup ok okay agree* absolutely exactly indeed alright amen
certainty: always never certain* definite* clearly obvious* undoubtedly sure surely fact facts must prove* proof total* complete* absolute*
tentative: maybe perhaps possib* probab* might guess* seem* appear* somewhat suppos* unsure unclear almost likely apparently
tense_past: was were had did been said told went came got made thought knew took saw ago yesterday wasn't weren't didn't hadn't
tense_present: am is are do does have has now today currently isn't aren't don't doesn't
tense_future: will won't shall gonna tomorrow soon someday eventually i'll we'll you'll he'll she'll they'll
filler: um umm* uh uhh* er hmm* huh oh ah well anyway anyhow blah whatever
swearing: damn* hell shit* bullshit* fuck* crap* ass asses asshole* bastard* bitch* piss* wtf
quantifier: all any both each either enough every few fewer less least many more most much several some
cause: because cause* effect* hence therefore thus reason* result* since why depend* consequen*
insight: think* know* believ* belief* understand* realis* realiz* consider* mean means meaning feel* idea*
discrepancy: should would could ought need* want* wish* hope* rather prefer*
exclusion: but except without however unless instead otherwise versus vs
question_word: who whom whose what which when where why how
