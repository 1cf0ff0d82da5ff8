//! What search knows of English: words that carry no topic, and forms that the stemmer cannot undo.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

const STOP_WORDS: &str = "
a about above after again against all also am an and another any anybody anyone anything are as at
be because been before being below between both but by can cannot could did do does doing done down
during each either else ever every few for from further get gets getting got had has have having he
her here hers herself him himself his how i if in into is it its itself just kind kinds let like
likely many me might more most much must my myself no nor not now of off oh ok okay on once only or
other others ought our ours ourselves out over own please really same shall she should so some
somebody someone something sort such tell than that the their theirs them themselves then there
these they thing things this those through to too under until up upon us very was we were what
whatever when where whether which while who whom whose why will with would yeah yes yet you your
yours yourself";

/// Each item is an irregular form and its base, as in `ate:eat`.
const IRREGULAR: &str = "
ate:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
built:build came:come caught:catch children:child chose:choose chosen:choose drawn:draw drew:draw
drove:drive fell:fall felt:feel flew:fly found:find froze:freeze frozen:freeze gave:give given:give
gone:go grew:grow heard:hear held:hold kept:keep knew:know known:know led:lead left:leave lent:lend
lost:lose made:make meant:mean met:meet paid:pay people:person ran:run risen:rise rose:rise said:say
saw:see seen:see sent:send shown:show slept:sleep sold:sell spent:spend spoke:speak stuck:stick
taken:take taught:teach thought:think threw:throw thrown:throw told:tell took:take
understood:understand went:go won:win written:write wrote:write";

/// Words that shape a question more than they name its topic. They rank, but an entry that lacks
/// them may still answer.
const LIGHT_WORDS: &str = "
actually already area believe come current currently day decide exactly find give go happen know
learn long make mean mention need often one present recently right run say see still take think time
today try type use want way work wrong";

static STOP: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    IRREGULAR.split_whitespace().filter_map(|pair| pair.split_once(':')).collect()
});
static LIGHT: LazyLock<HashSet<String>> =
    LazyLock::new(|| LIGHT_WORDS.split_whitespace().map(stem).collect());

pub fn is_stop_word(word: &str) -> bool {
    STOP.contains(word)
}

pub fn is_light(stem: &str) -> bool {
    LIGHT.contains(stem)
}

pub fn stem(word: &str) -> String {
    let stemmer = rust_stemmers::Stemmer::create(rust_stemmers::Algorithm::English);
    stemmer.stem(BASES.get(word).copied().unwrap_or(word)).into_owned()
}
