//! What people call their columns. Each list is words between spaces.

// The usual names, with no capitals, spaces or punctuation. Earlier ones win.
pub(super) const CASE: &str = "caseconceptname caseid case caseidentifier casename casenumber \
    caseno casenr casekey traceid trace sessionid session sessionnumber sessionno sessionnr \
    processinstanceid sequenceid";
pub(super) const SYMBOL: &str = "conceptname activity activityname activitylabel symbol symb \
    eventname eventtype event action task taskname activityid";
pub(super) const TIME: &str = "timetimestamp completetimestamp eventtimestamp eventtime \
    timestamp endtimestamp completetime completiontime endtime datetime starttimestamp starttime \
    time date ts";
pub(super) const SEQUENCE: &str = "sequence symbols activities events trace variant";
pub(super) const COUNT: &str = "count frequency freq occurrences n counts count1 absolutefrequency";

/// A name made only of these is that of the time of an event.
pub(super) const EVENT_TIME: &str = "date time timestamp datetime stamp day ts dt utc local at on \
    of event activity action log logged created occurred recorded start started end ended complete \
    completed finish finished when datum tag zeit uhrzeit zeitpunkt zeitstempel fecha hora data \
    heure horodatage tijd tijdstip epoch unix t s sec secs seconds ms millis us micros ns nanos";
/// Those of them that cannot name a length of time.
pub(super) const POINT: &str = "timestamp datetime stamp ts at when epoch unix date zeitstempel";
pub(super) const DAY_WORDS: &str = "date day datum";
/// How words begin that name a length of time, or a time of the case or the plan.
pub(super) const OTHER_TIME: &str = "duration dauer spent taken wait delay length due \
    deadline birth born dob expir planned promised expected estimated fällig frist geburt";

/// The parts of a time: the ways to write each, and its names.
pub(super) const PARTS: [(&str, &str); 11] = [
    ("%Y %y", "year yr yyyy jahr jaar année annee año ano anno"),
    ("%m %b %B", "month mon mo mm monat maand mois mes mês mese"),
    ("%d", "day date dd dy dom tag dag jour día dia giorno"),
    ("%j", "day doy yday dayofyear"),
    ("%G", "year jahr"),
    ("%V", "week woche kw"),
    ("%u %a %A", "weekday wochentag"),
    ("%H", "hour hr hh stunde uur heure hora ora"),
    ("%M", "minute minutes min mi minuut minuto"),
    ("%S", "second seconds sec ss sekunde seconde segundo"),
    ("%f", "millisecond milliseconds millis milli msec ms"),
];

/// What may count within a second.
pub(super) const FRACTION: &str = "ms msec millis us usec micros ns nsec nanos nanosec";

/// The place of an event in its case, and the words that may go with those.
pub(super) const STEP: [&str; 2] = [
    "step seq seqno sequence order index idx position pos ordinal rank schritt",
    "event activity action in case trace session sort number num no nr",
];
/// How often a sequence occurred, and the words that may go with those.
pub(super) const HOW_OFTEN: [&str; 2] = [
    "count counts cnt freq frequency occurrences occurrence weight support multiplicity cases \
     traces anzahl häufigkeit",
    "n num nb no number of total case trace variant absolute star",
];
/// What may well be counted, or stand for a count.
pub(super) const TALLY: &str = "total users sessions visits conversions customers journeys \
    probability prob share percent percentage pct";
/// What else a number may be.
pub(super) const MEASURE: &str = "length steps event events activity activities symbols cost \
    price revenue score rating label class target y group cluster fold duration seconds minutes \
    hours days time age year month week level priority status type version line port bytes";

/// Whom a case belongs to, whoever may as well do one step of it, and what identifies either.
pub(super) const OWNER: &str = "customer visitor client account ip member patient player student \
    subject participant person kunde cookie email distinct anonymous";
pub(super) const PERFORMER: &str = "user username userid uid host machine device agent employee";
pub(super) const ID: &str = "id key no nr number code uuid hash phone zip";
