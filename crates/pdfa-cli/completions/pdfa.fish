# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_pdfa_global_optspecs
    string join \n v/verbose h/help V/version
end

function __fish_pdfa_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_pdfa_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_pdfa_using_subcommand
    set -l cmd (__fish_pdfa_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c pdfa -n "__fish_pdfa_needs_command" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_needs_command" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_needs_command" -s V -l version -d 'Print version'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "learn" -d 'Learn a model from example sequences'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "fit" -d 'Re-estimate a model\'s probabilities on new data, keeping its structure'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "cat" -d 'Show how the data is read, a sequence a line'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "report" -d 'Write one offline HTML page that draws a model and lets you explore it'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "info" -d 'Show a model\'s size, lengths, entropy, likeliest sequences and distinguishability'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "predict" -d 'Predict what follows each prefix: JSON Lines of `id` and `next`'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "score" -d 'Give each sequence\'s log probability'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "sample" -d 'Draw sequences from a model'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "detect" -d 'Flag sequences that are unlike the normal ones, and say why'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "outliers" -d 'Rank the cases of one log, the most unusual first, and say why'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "drift" -d 'Find where the behaviour in a log changed, and what changed'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "compare" -d 'Test whether groups of cases differ, and show where'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "diff" -d 'Rank the places where two models disagree'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "distance" -d 'Compute the distances between two models'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "eval" -d 'Measure how well a model predicts some data, beside plain baselines'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "certify" -d 'Say how wrong a model can be, with a proof, from fresh data'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "bounds" -d 'Show how many sequences a PAC algorithm needs, and what error a given number can buy'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "convert" -d 'Write a model in another format, chosen by the output\'s extension'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -s o -l output -d 'The model to write: .json to read or edit it, .pdfa for speed' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l algorithm -d 'The learner' -r -f -a "adaptive\t'Needs no parameters, and works at any sample size'
certified\t'Proves its own error from the data given: in KL with --length, otherwise in L1'
clark-thollard\t'Proven in KL divergence, given enough sequences'
palmer-goldberg\t'Proven in L1 distance, given enough sequences'"
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l goal -d 'What the model is for' -r -f -a "compact\t'Few states, each of which the data clearly supports'
predict\t'The best predictions, whatever the size'
detect\t'A compact model of normal sequences, calibrated for `pdfa detect`'"
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l max-states -d 'Find the best model with at most N states' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l ends-with -d 'A symbol that ends a case; cases that end otherwise are still open [default: from the times]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l holdout -d 'Keep this share of the sequences aside, to evaluate and certify the model on' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l memory -d 'The memory to use. Larger data gets its structure from a sample, and is then counted in full' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l threads -d 'The number of threads [default: one per core]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l seed -d 'The seed of every random choice' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l target -d 'A model that stands for the source. It supplies any of --states, --mu and --length left out, and `learn` simulates it in place of DATA' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l states -d 'The source has at most this many states' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l mu -d 'Any two states of the source differ by at least this in the probability of some suffix' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l epsilon -d 'The error allowed: KL divergence in nats if a length is used, otherwise L1 [default: 0.1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l delta -d 'The chance allowed of a larger error [default: 0.05]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l length -d 'From every state of the source, the expected suffix is at most this long; KL needs it' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l symbols -d 'An upper bound on the size of the source\'s alphabet [default: the symbols that occur]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l constants -d 'Which formulas give the sample sizes [default: published for clark-thollard, revised for palmer-goldberg]' -r -f -a "published\t'As the authors print them'
revised\t'As derived in docs/pac.md'"
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l m0 -d 'Test a candidate once it has this many suffixes, and give up the guarantee' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l round-size -d 'Draw this many fresh sequences each round, and give up the guarantee' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l estimate-size -d 'How many sequences palmer-goldberg estimates the probabilities from [default: the rest of the data, or one round from a target]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l json -d 'Print the summary as one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -s o -l output -d 'The model to write, which may be MODEL itself' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l ends-with -d 'A symbol that ends a case; cases that end otherwise are still open [default: from the times]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l model -d 'Split the data as this model\'s was split' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l times -d 'Also print `times`, in seconds since 1970 UTC, where the data has them'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l json -d 'Accepted as for other commands; the output is always JSON Lines'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -s o -l output -d 'The page to write, or - for standard output' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -l top -d 'How many of the likeliest sequences to show' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -l effort -d 'Search this many times as long for mu' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -l per-state -d 'Also show each state\'s weight, remaining length and likeliest prefix'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l top -d 'How many next symbols to list' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l completions -d 'Also list the K most probable ways to finish, as `completions`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l reach -d 'Also give the chance that this symbol is still to come, in `reach`; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l json -d 'Accepted as for other commands; the output is always JSON Lines'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l steps -d 'Give a row for each step instead: `id`, `position`, the `state` left, `symbol` (empty for stop), `log_prob` and `surprise_bits`'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l json -d 'Write JSON Lines instead of CSV'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s n -l number -d 'How many sequences to draw' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -l seed -d 'The same seed gives the same sequences' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -l prefix -d 'Begin each sequence with this: a line of symbols, or one symbol each time it is repeated' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -l max-length -d 'Fail if a sequence grows longer than this' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s o -l output -d 'The file to write, or - for standard output' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l false-alarm -d 'The share of normal sequences that may be flagged' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l calibrate -d 'Calibrate on these normal sequences, which you vouch that the model was not learned from' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l save -d 'Write the model with its new calibration' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l idle -d 'With --follow, end a session that has had no event for this long, such as 90s or 30m' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l summary -d 'Group the alarms by cause instead of writing a row for each sequence'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -s f -l follow -d 'Watch a pipe, or a file as it grows and is rotated, and write each row as soon as it is certain'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l fail-on-alarm -d 'Exit with status 3 if there was an alarm'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l json -d 'Write JSON Lines instead of CSV, or the summary as one object'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l false-alarm -d 'Also mark the most unusual cases up to this share of the log, whether or not they stand apart' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l seed -d 'The seed of the learner\'s random choices' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l json -d 'Write JSON Lines instead of CSV'
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand outliers" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l false-alarm -d 'The chance allowed of reporting anything when all cases come from one source' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l seed -d 'The seed of the shuffles' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -s o -l output -d 'Write an offline HTML page with the findings on a flow chart' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand drift" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l by -d 'Group the cases by this column, as their first event has it' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l false-alarm -d 'The chance allowed of reporting anything when all cases come from one source' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l seed -d 'The seed of the shuffles' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -s o -l output -d 'Write an offline HTML page with the findings on a flow chart' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand compare" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -l memory -d 'Give up if the pairs of states need more memory than this' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -l top -d 'How many places to show' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -s o -l output -d 'Write an offline HTML page that draws both models with their differences marked' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -l json -d 'Print one JSON object, with whole rows'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -l memory -d 'Give up if the pairs of states need more memory than this' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -l effort -d 'Work this many times as long on the intervals and the sampled estimate' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -l seed -d 'The seed of the sampled estimate' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l train -d 'Fit the baselines to this, the model\'s training data, and add a trigram [default: fit them to DATA itself, which flatters them]' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l delta -d 'The chance that the interval may be wrong' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l states -d 'Assume that the source is a PDFA with at most N states' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l mu -d 'Assume that any two of those states differ by at least M on some sequence' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l length -d 'Also bound the KL divergence, assuming an expected suffix of at most L from every state' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l seed -d 'The seed that splits the data; trying several voids the guarantee' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l format -d 'The data\'s format [default: from its name and first lines]' -r -f -a "lines\t''
chars\t''
id-lines\t''
stream\t''
pautomac\t''
abbadingo\t''
csv\t''
xes\t''
jsonl\t''
parquet\t''
arrow\t''
xlsx\t''
log\t''
tsv\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l encoding -d 'The data\'s encoding, such as windows-1252 [default: UTF-8, or UTF-16 with a mark]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l case -d 'The columns that identify an event\'s case; repeat it or separate them with commas' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l symbol -l classifier -d 'The columns that make an event\'s symbol; in XES, attributes or a classifier' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l time -d 'The columns that order a case\'s events, or `none` for the file\'s order' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l sequence -d 'The column or JSON key that holds a whole sequence, or FIRST..LAST for a symbol a column' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l id -d 'The column or key that holds that sequence\'s id' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l count -d 'The column or key that holds how often that sequence occurred, or `none`' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l split -d 'What separates the symbols of a sequence: `words`, `chars`, `tab`, or a text such as ","' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l separator -d 'The character between a table\'s fields, or `tab` [default: from the header]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l date-order -d 'How to read a date such as 01/02/2024 [default: from the whole column]' -r -f -a "dmy\t''
mdy\t''
ymd\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l time-format -d 'How times are written, as in "%d.%m.%Y %H:%M", or what a number counts: `seconds`, or `excel` days' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l where -d 'Keep only the events with this value, or with `!=` the others; repeat it for more' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l gap -d 'Begin a new sequence after a longer pause than this, as in 30m, 2h or 1d' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l case-pattern -d 'In a raw log, what finds a line\'s case: the first group of this regular expression, or its match' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l sheet -d 'The sheet of a workbook [default: the one that holds a log]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l window -d 'Cut each sequence, or one long stream with no cases, into windows of N symbols' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l stride -d 'Begin a window every K symbols [default: 1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l json -d 'Print one JSON object'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -l skip-incomplete -d 'Leave out events that lack a case, symbol or time, instead of failing'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l algorithm -d 'The algorithm' -r -f -a "clark-thollard\t'Bounds the KL divergence'
palmer-goldberg\t'Bounds the L1 distance, with no bound on length'"
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l symbols -d 'The size of the alphabet' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l target -d 'A model that stands for the source. It supplies any of --states, --mu and --length left out, and `learn` simulates it in place of DATA' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l states -d 'The source has at most this many states' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l mu -d 'Any two states of the source differ by at least this in the probability of some suffix' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l epsilon -d 'The error allowed: KL divergence in nats if a length is used, otherwise L1 [default: 0.1]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l delta -d 'The chance allowed of a larger error [default: 0.05]' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l length -d 'From every state of the source, the expected suffix is at most this long; KL needs it' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l samples -d 'Also show the least epsilon that N sequences in all can guarantee' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -l json -d 'Print one JSON object, with sizes as decimal strings'
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -s o -l output -d 'The file to write, or - for standard output' -r -F
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -l to -d 'The format, in place of the output\'s extension' -r -f -a "json\t''
pdfa\t''
sdfa\t''
att\t''
prism\t''
dot\t''
gv\t''
svg\t''"
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -l min-uses -d 'Leave out of a picture the edges used less often than this per sequence' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -l max-edges -d 'The most edges in a picture' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -l limit -d 'Change a limit on input, as in line=2G: line, alphabet, nesting, decompressed or model' -r
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -l force -d 'Replace an existing file even if it is not an earlier output of the same kind'
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "learn"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "fit"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "cat"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "report"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "info"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "predict"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "score"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "sample"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "detect"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "outliers"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "drift"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "compare"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "diff"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "distance"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "eval"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "certify"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "bounds"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "convert"
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit cat report info predict score sample detect outliers drift compare diff distance eval certify bounds convert help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'

# Generated by `cargo xtask codegen`.
