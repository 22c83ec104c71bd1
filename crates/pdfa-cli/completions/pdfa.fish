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
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "learn" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "fit" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "score" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "eval" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "sample" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "cat" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "info" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "distance" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "diff" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "bounds" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "certify" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "predict" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "detect" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "convert" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "report" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand learn" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand fit" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand score" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand eval" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand sample" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand cat" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand info" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand distance" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand diff" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand bounds" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand certify" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand predict" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand detect" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand convert" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -s v -l verbose -d 'Trace the work on standard error; repeat for more detail'
complete -c pdfa -n "__fish_pdfa_using_subcommand report" -s h -l help -d 'Print help'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "learn" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "fit" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "score" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "eval" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "sample" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "cat" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "info" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "distance" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "diff" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "bounds" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "certify" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "predict" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "detect" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "convert" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "report" -d 'Not built yet'
complete -c pdfa -n "__fish_pdfa_using_subcommand help; and not __fish_seen_subcommand_from learn fit score eval sample cat info distance diff bounds certify predict detect convert report help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'

# Generated by `cargo xtask codegen`.
