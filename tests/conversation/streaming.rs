use serde_json::json;
use unreal_acp::ffi::EventKind;
use unreal_acp::model::{OptionKind, Progress, RowKind, StopReason};

use crate::call;
use crate::support::{Play, chunk, permission, update};

#[test]
fn chunks_and_tool_calls_become_rows_in_order() {
    let mut play = Play::ready();
    play.turn(&[
        update("agent_thought_chunk", json!({"content": {"type": "text", "text": "Let me look."}})),
        chunk("Read"),
        chunk("ing."),
        update("tool_call", json!({"toolCallId": "t1", "title": "read", "kind": "read"})),
        update("tool_call_update", json!({"toolCallId": "t1", "title": "Door.cpp", "status": "completed"})),
        chunk("**Done**."),
    ]);
    let kinds: Vec<_> = play.host.rows.iter().map(|row| row["kind"].clone()).collect();
    let wanted = [RowKind::User, RowKind::Thought, RowKind::Agent, RowKind::Tool, RowKind::Agent];
    assert_eq!(kinds, wanted.map(|kind| kind as u32));
    assert_eq!(play.host.texts(RowKind::Agent), ["Reading.", "**Done**."]);
    assert_eq!(play.host.rows[3]["title"], "Door.cpp");
    assert_eq!(play.host.rows[3]["progress"], Progress::Completed as u32);
    assert_eq!(play.host.rows[4]["blocks"][0]["text"], "Done.");
}

#[test]
fn a_cancel_answers_open_permissions_and_keeps_the_session() {
    let mut play = Play::ready();
    let (turn, request) = play.prompt("first");
    play.agent.send_all(&[permission(0, json!({"toolCallId": "a"})), permission("b", json!({"toolCallId": "b"}))]);
    play.host.wait_until(|host| host.requests.len() == 2);
    let (first, _) = play.host.request();
    play.host.permit(first, OptionKind::AllowOnce);
    call!(play.host, acp_cancel(0));
    assert_eq!(play.agent.answer_to(0)["result"], json!({"outcome": {"outcome": "selected", "optionId": "once"}}));
    assert_eq!(play.agent.answer_to("b")["result"], json!({"outcome": {"outcome": "cancelled"}}));
    play.agent.request("session/cancel");
    play.agent.refuse(&request, -32603, "Internal error");
    play.host.done(turn).unwrap();
    assert_eq!(play.host.event(EventKind::TurnEnded, turn).code, StopReason::Cancelled as i32);
    play.turn(&[chunk("ok")]);
    assert_eq!(play.host.texts(RowKind::Agent), ["ok"]);
}
