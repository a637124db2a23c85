#!/bin/sh
# unreal-acp: ends an agent's processes if the host dies. A host that stops the agent itself kills this script.
read -r mark || exit
read -r _

marked() {
    if [ -d /proc/self ]; then
        grep -lsaE "UNREAL_ACP_TREE_$mark=|^Max file locks +$mark " /proc/[0-9]*/environ /proc/[0-9]*/limits |
            cut -d/ -f3
    else
        ps -axEww -o pid= -o command= | while read -r pid rest; do
            case $rest in *"UNREAL_ACP_TREE_$mark="*) echo "$pid" ;; esac
        done
    fi
}

# The agent's stdin has closed too. It gets a second to save its session, a request to go, and then no choice.
for signal in 0 0 0 0 0 TERM KILL KILL KILL; do
    pids=$(marked)
    [ -n "$pids" ] || exit
    for pid in $pids; do
        kill "-$signal" "-$pid" "$pid"
    done
    sleep 0.2
done
