//! Sizes of events, and the tables that a host or an agent can grow.

use crate::script::*;

fn many(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

#[test]
fn long_text_comes_in_pieces_and_none_is_lost() {
    // The host checks the size of each event.
    let long = "光る word ".repeat(20_000);
    let mut bench = ready();
    let turn = bench.prompt(0, &long);
    bench.say(&long);
    bench.say("end");
    bench.refuse("session/prompt", -32603, "no");
    assert!(bench.texts(RowKind::User) == [&long] && bench.host.texts[&turn] == long);
    assert!(bench.texts(RowKind::Agent) == [long + "end"]);
}

#[test]
fn one_step_of_reading_makes_a_bounded_amount_of_events() {
    let lines =
        [format!("{}\n", chunk(&"word ".repeat(100_000))), format!("{}\n", chunk(&"word ".repeat(200))).repeat(500)];
    for lines in lines {
        let (mut bench, _) = busy();
        let mut messages = unreal_acp::protocol::Messages::new(&lines);
        assert!(bench.engine.receive(&mut messages) && bench.engine.receive(&mut messages));
        bench.deliver();
        assert!((1..200_000).contains(&bench.only(RowKind::Agent).text.len()));
    }
}

#[test]
fn repeated_chunks_are_decoded_as_one() {
    let lines = format!("{}\n", chunk("word ")).repeat(1_000);
    assert_eq!(unreal_acp::protocol::Messages::new(&lines).count(), 1);
}

#[test]
fn what_a_step_leaves_unread_is_read_by_the_next() {
    let (mut bench, _) = busy();
    let titles: Vec<_> = (0..500).map(|index| index.to_string()).collect();
    let lines: String =
        titles.iter().map(|title| format!("{}\n", update(KEY, "notice", json!({"title": title})))).collect();
    let (mut messages, mut steps) = (unreal_acp::protocol::Messages::new(&lines), 1);
    while bench.engine.receive(&mut messages) {
        bench.deliver();
        steps += 1;
    }
    bench.deliver();
    assert_eq!(steps, titles.len().div_ceil(64));
    assert_eq!(bench.texts(RowKind::Notice), titles);
}

#[test]
fn text_is_merged_while_the_host_is_behind() {
    let (mut bench, _) = busy();
    let before = bench.host.events.len();
    bench.host_has_room = false;
    (0..500).for_each(|_| bench.say("word "));
    assert_eq!(bench.host.events.len(), before);
    bench.host_has_room = true;
    bench.deliver();
    assert_eq!(bench.texts(RowKind::Agent), ["word ".repeat(500)]);
    assert!(bench.host.events.len() <= before + 2);
}

#[test]
fn a_tools_detail_keeps_both_ends_within_16_kib() {
    for lines in [1_700, 4_000, 40_000] {
        let (mut bench, _) = busy();
        let log = format!("FIRST\n{}LAST", "compiling\n".repeat(lines));
        bench.announce("t", json!({"status": "completed", "rawInput": {"command": "make"}, "content": output(&log)}));
        let row = bench.only(RowKind::Tool);
        assert!(row.is_cut && (8_000..=16 << 10).contains(&row.text.len()), "{}", row.text.len());
        assert!(row.text.starts_with("$ make\n\nFIRST\n") && row.text.ends_with("\nLAST"));
        assert_has(&row.text, "[… cut …]");
    }
}

#[test]
fn a_long_input_leaves_room_for_a_short_output() {
    for result in ["ok", "No such file or directory", "P4PASSWD=Hx72kQp9 was refused"] {
        let (mut bench, _) = busy();
        let input = json!({"command": "echo word; ".repeat(2_000)});
        bench.announce("t", json!({"status": "failed", "rawInput": input, "content": output(result)}));
        let text = &bench.only(RowKind::Tool).text;
        assert!(text.len() <= 16 << 10);
        assert_eq!(text.rsplit("\n\n").next().unwrap(), result.replace("Hx72kQp9", "[redacted]"));
    }
}

#[test]
fn diagnostics_keep_the_last_4096_characters() {
    let mut bench = ready();
    bench.diagnostics.push("é".repeat(50_000).as_bytes());
    bench.receive("the end\n");
    assert_eq!(bench.text_of(Command::RequestDiagnostics), "é".repeat(4089) + "the end");
}

#[test]
fn the_context_is_bounded_and_counts_the_rest() {
    let mut bench = ready();
    let dirty_packages = Counted { items: (0..20).map(|index| format!("/Game/P{index}_")).collect(), total: 50 };
    let mut editor = EditorContext { dirty_packages, ..EditorContext::default() };
    bench.call(Command::SetContext(editor.clone().into()));
    let context = bench.text_of(Command::PreviewContext { session: 0 });
    assert!(context.contains("P11_") && !context.contains("P12_") && context.contains("38"), "{context}");
    editor.log_errors = Counted { items: vec!["error ".repeat(5_000); 12], total: 12 };
    bench.call(Command::SetContext(editor.into()));
    assert!(bench.text_of(Command::PreviewContext { session: 0 }).chars().count() <= 12_000);
}

#[test]
fn at_most_256_prompts_wait() {
    let (mut bench, _) = busy();
    let calls: Vec<_> = (0..257).map(|_| bench.prompt(0, "next")).collect();
    assert_eq!((bench.status(calls[255]), bench.status(calls[256])), (None, Some(Status::TooMany)));
    assert_eq!(bench.host.texts[&calls[256]], "next");
}

#[test]
fn at_most_1024_requests_wait() {
    let mut bench = ready();
    let calls: Vec<_> = (0..1025).map(|_| bench.call(Command::RequestLoginStatus)).collect();
    assert_eq!((bench.status(calls[1023]), bench.status(calls[1024])), (None, Some(Status::TooMany)));
}

#[test]
fn at_most_256_sessions_are_open_and_idle_sub_agents_make_way() {
    let mut bench = ready();
    let children: Vec<_> = (0..256).map(|index| bench.delegate(KEY, &format!("child{index}"))).collect();
    assert_eq!((bench.host.sessions.len(), bench.rows(RowKind::Tool)[255].child_session), (256, 0));
    assert_eq!(bench.attempt(Command::OpenSession { mode: OpenMode::New, key: String::new() }), Status::TooMany);

    bench.update("subagent_update", json!({"sessionId": "child7", "state": {"state": "idle"}}));
    let newest = bench.delegate(KEY, "one more");
    assert_eq!((bench.state(children[7]), bench.state(newest)), (SessionState::Closed, SessionState::Busy));
}

#[test]
fn at_most_4096_permissions_wait() {
    let (mut bench, _) = busy();
    (0..4097).for_each(|request| _ = bench.ask(request, "t", json!({})));
    assert_eq!((bench.reply_to(4095), bench.reply_to(4096)), (Value::Null, cancelled()));
    assert_has(&bench.only(RowKind::Notice).text, "4096 are already waiting");
}

#[test]
fn a_permission_has_at_most_64_options() {
    let (mut bench, _) = busy();
    for count in [64, 65] {
        let mut request = permission(count, KEY, json!({}));
        request["params"]["options"] = many(count, |index| json!({"optionId": index.to_string()}));
        bench.send(request);
    }
    assert_eq!((last!(bench, Permission).options.len(), bench.reply_to(65)), (64, cancelled()));
}

#[test]
fn a_pending_permission_does_not_gather_arguments_without_end() {
    let (mut bench, _) = busy();
    let permission = bench.ask(0, "t", json!({"rawInput": {"command": "ls"}}));
    (0..100).for_each(|index| bench.patch("t", json!({"rawInput": {"command": "ls", format!("a{index}"): 1}})));
    assert_eq!(bench.card(permission).text, "$ ls\na99: 1");
}

#[test]
fn at_most_32_elicitations_wait() {
    let mut bench = ready();
    (0..33).for_each(|request| _ = bench.elicit(request, json!({})));
    assert_eq!((bench.host.elicitations.len(), bench.reply_to(32)), (32, json!(-32602)));
}

#[test]
fn a_form_has_at_most_128_fields_with_names_of_2048_bytes() {
    let mut bench = ready();
    let form = |count: usize, length: usize| {
        let fields: serde_json::Map<_, _> = (0..count).map(|index| (format!("{index:0length$}"), json!({}))).collect();
        json!({"requestedSchema": {"properties": fields}})
    };
    for (request, (count, length)) in [(128, 3), (1, 2048), (129, 3), (1, 2049)].into_iter().enumerate() {
        bench.elicit(request, form(count, length));
    }
    assert_eq!(bench.host.elicitations.values().map(|form| form.fields.len()).collect::<Vec<_>>(), [128, 1]);
    assert_eq!([bench.reply_to(2), bench.reply_to(3)], [-32602; 2]);
}

#[test]
fn a_label_is_cut_at_2048_bytes_and_a_longer_id_is_no_id() {
    let mut bench = ready();
    for (length, shown) in [(2048, "é".repeat(1024)), (2050, "é".repeat(1024) + "…"), (90_000, "é".repeat(1024) + "…")]
    {
        bench.update("session_info_update", json!({"title": "é".repeat(length / 2)}));
        assert_eq!(bench.host.sessions[&FIRST].title, shown);
    }
    bench.ask("i".repeat(2046), "t", json!({}));
    bench.ask("i".repeat(2047), "t", json!({}));
    assert_eq!((bench.host.permissions.len(), bench.reply_to("i".repeat(2047))), (1, json!(-32600)));
    for length in [2048, 2048, 2049, 2049] {
        bench.patch(&"k".repeat(length), json!({}));
    }
    assert_eq!(bench.rows(RowKind::Tool).len(), 4);
}

#[test]
fn lists_are_bounded() {
    let (mut bench, _) = busy();
    bench.update("available_commands_update", json!({"availableCommands": many(4097, |_| json!({"name": "a"}))}));
    assert_eq!(last!(bench, Commands).len(), 4096);

    let mut options = many(65, |index| json!({"id": index.to_string()}));
    options[0]["options"] =
        many(2, |_| json!({"name": "g".repeat(999), "options": many(2049, |_| json!({"value": "v"}))}));
    bench.update("config_option_update", json!({"configOptions": options}));
    assert_eq!((bench.host.selectors.len(), bench.host.selectors[0].choices.len()), (64, 4096));
    // Each choice has a copy.
    assert_eq!(bench.host.selectors[0].choices[0].group.len(), 128);

    bench.update("plan", json!({"entries": many(257, |_| json!({"content": "step"}))}));
    assert_eq!((bench.only(RowKind::Plan).steps.len(), bench.only(RowKind::Plan).is_cut), (256, true));

    bench.announce("files", json!({"locations": many(65, |_| json!({"path": "a"}))}));
    assert_eq!((bench.only(RowKind::Tool).locations.len(), bench.only(RowKind::Tool).is_cut), (64, true));
    bench.patch("files", json!({"content": many(4099, |_| text("a"))}));
    assert_eq!(bench.only(RowKind::Tool).text, "a\n".repeat(4096) + "[3 more items were too many to read]");
}

#[test]
fn login_methods_and_their_variables_are_bounded() {
    let mut bench = Bench::launched(config());
    let mut methods = many(33, |index| json!({"id": index.to_string(), "type": "terminal"}));
    methods[0]["env"] = (0..300).map(|index| (format!("V{index}"), json!("1"))).collect();
    bench.answer("initialize", json!({"protocolVersion": 1, "authMethods": methods}));
    let methods = &bench.host.agent.login_methods;
    assert_eq!((methods.len(), methods[0].terminal.as_ref().unwrap().env.len()), (32, 256));
}

#[test]
fn an_answer_of_too_many_values_is_refused_however_they_nest() {
    for value in ["0,", "[[[[[[[[[0]]]]]]]]],"] {
        let mut bench = ready();
        let call = bench.call(Command::RequestLoginStatus);
        let (id, values) = (bench.take("auth/status")["id"].take(), value.repeat(1_000_000 / value.len()));
        bench.receive(&format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"result\":[{values}0]}}\n"));
        assert_has(bench.failure(call).1, "too complex");
    }
}

#[test]
fn at_most_4_mib_of_updates_wait_for_their_sessions_name() {
    let mut bench = Bench::launched(config());
    bench.initialize(everything());
    let padding = "p".repeat(1_000_000);
    for index in 0..5 {
        bench.receive(&format!(
            "{},\"p\":\"{padding}\"}}\n",
            chunk(&format!("{index} ")).to_string().strip_suffix('}').unwrap()
        ));
    }
    bench.answer("session/new", json!({"sessionId": KEY}));
    assert_eq!(bench.texts(RowKind::Agent), ["0 1 2 3 "]);
}

#[test]
fn old_finished_rows_are_forgotten_but_running_ones_are_not() {
    let (mut bench, _) = busy();
    bench.announce("running", json!({"status": "in_progress"}));
    (0..600).for_each(|index| bench.announce(&index.to_string(), json!({"status": "completed"})));
    for tool in ["running", "200", "0"] {
        bench.patch(tool, json!({"title": "late"}));
    }
    let late = bench.rows(RowKind::Tool).into_iter().enumerate().filter(|(_, row)| row.title == "late");
    assert_eq!(late.map(|(index, _)| index).collect::<Vec<_>>(), [0, 201, 601]);
}

#[test]
fn a_row_is_not_forgotten_while_the_end_of_its_text_is_held() {
    let (mut bench, _) = busy();
    bench.say_in("m", "It is ");
    bench.end_turn();
    bench.prompt(0, "next");
    bench.say_in("m", "sk-a");
    (0..600).for_each(|index| bench.announce(&index.to_string(), json!({"status": "completed"})));
    bench.wait(1_000);
    assert_eq!(bench.texts(RowKind::Agent), ["It is sk-a"]);
}

/// Tool calls of 8 MiB each, half in the first session and half in another.
fn large_calls_in_two_sessions(count: usize, mut send: impl FnMut(&mut Bench, &str, usize, Value)) -> Bench {
    let mut bench = ready();
    bench.open(OpenMode::New, "");
    bench.answer("session/new", json!({"sessionId": "second"}));
    let title = "a".repeat(8 << 20);
    for (index, key) in [KEY, "second"].into_iter().cycle().take(count).enumerate() {
        send(&mut bench, key, index, json!({"toolCallId": index.to_string(), "title": title}));
    }
    bench
}

#[test]
fn the_unfinished_calls_of_all_sessions_share_one_bound() {
    let mut bench = large_calls_in_two_sessions(26, |bench, key, _, call| bench.send(update(key, "tool_call", call)));
    for (call, rows) in [("24", 26), ("0", 27)] {
        bench.send(update(KEY, "tool_call_update", json!({"toolCallId": call, "status": "completed"})));
        assert_eq!(bench.rows(RowKind::Tool).len(), rows, "{call}");
    }
}

#[test]
fn the_permissions_of_all_sessions_share_one_bound() {
    let bench = large_calls_in_two_sessions(26, |bench, key, id, call| {
        let params = json!({"sessionId": key, "toolCall": call, "options": [{"optionId": "allow"}]});
        bench.send(json!({"jsonrpc": "2.0", "id": id, "method": "session/request_permission", "params": params}));
    });
    assert_eq!(bench.host.permissions.len(), 25);
    assert_has(&bench.only(RowKind::Notice).text, "those that wait hold too much");
}
