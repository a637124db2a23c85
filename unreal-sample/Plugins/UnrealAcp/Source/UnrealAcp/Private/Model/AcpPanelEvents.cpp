// What each of the library's events does to the panel. Apply returns false when the frame's slice ran out first.
#include "Model/AcpPanel.h"

#include <algorithm>
#include <utility>

namespace Acp
{
template <typename T, typename FTest> static void EraseWhere(std::vector<T>& List, FTest&& Test)
{
	List.erase(std::remove_if(List.begin(), List.end(), Test), List.end());
}

bool FPanel::Apply(const acp_event& Event)
{
	FChat* const Chat = FindChat(Event.session);
	if (Event.kind >= ACP_EVENT_ROW_ADDED && Event.kind <= ACP_EVENT_ROW_REMOVED)
	{
		// Of all rows, the regions show only the plan.
		const bool bWhole = Event.kind == ACP_EVENT_ROW_ADDED || Event.kind == ACP_EVENT_ROW_REPLACED;
		Changes += (bWhole && Event.data.row->kind == ACP_ROW_PLAN) || Event.kind == ACP_EVENT_ROW_REMOVED ? 1 : 0;
		return Chat == nullptr || Chat->Transcript.Apply(Event, Slice);
	}
	++Changes;
	// These events are few, and may be large, so the clock is read after each.
	Slice.Spend(4096);
	switch (Event.kind)
	{
	case ACP_EVENT_DONE:
		ApplyDone(Event);
		return true;
	case ACP_EVENT_AGENT:
		ApplyAgent(*Event.data.agent);
		return true;
	case ACP_EVENT_SESSION:
		ApplySession(Event.session, *Event.data.session);
		return true;
	case ACP_EVENT_PERMISSION:
	case ACP_EVENT_ELICITATION:
	case ACP_EVENT_QUESTION_CLOSED:
		ApplyRequest(Event);
		return true;
	case ACP_EVENT_PROMPT_RETURNED:
		// The panel's own copy is given back, since that has the attachments too. Later pieces find it empty.
		if (const auto Sent = Prompts.find(Event.id); Sent != Prompts.end())
		{
			Writing.Restore(std::exchange(Sent->second.Draft, {}));
		}
		return true;
	case ACP_EVENT_PRESETS:
		Presets.clear();
		for (size_t Index = 0; Index < Event.data.presets->count; ++Index)
		{
			const acp_preset& Preset = *Event.data.presets->items[Index];
			Presets.push_back({Own(Preset.key), Own(Preset.name), Own(Preset.program), Own(Preset.install_hint)});
		}
		return true;
	case ACP_EVENT_CHECKS:
		Findings.clear();
		for (size_t Index = 0; Index < Event.data.checks->count; ++Index)
		{
			const acp_check& Found = *Event.data.checks->items[Index];
			Findings.push_back({Own(Found.key), Found.verdict, Own(Found.finding), Own(Found.advice)});
		}
		break;
	default:
		break;
	}
	if (FSheet* const Sheet = FindSheet(Event.id))
	{
		return ApplyToSheet(Event, *Sheet);
	}
	if (Event.kind == ACP_EVENT_TURN_CHANGES || Event.kind == ACP_EVENT_UNDONE)
	{
		return ApplyChanges(Event);
	}
	return Chat == nullptr || ApplyToChat(Event, *Chat);
}

void FPanel::ApplyDone(const acp_event& Event)
{
	ChangesPlaces.erase(Event.id);
	if (auto Sent = Prompts.extract(Event.id))
	{
		if (FChat* const Chat = FindChat(Sent.mapped().Session))
		{
			EraseWhere(Chat->Queue, [&](const FQueuedPrompt& Queued) { return Queued.Id == Event.id; });
		}
		// A turn's failure is a row already.
		Complain(Sent.mapped().bStarted ? ACP_STATUS_OK : Event.code, View(Event.text));
	}
	else if (auto Call = Calls.extract(Event.id))
	{
		Call.mapped()(Event.code, View(Event.text));
	}
}

void FPanel::ApplyAgent(const acp_agent& Source)
{
	const bool bNewState = Source.state != Agent.State;
	Agent = FAgentStatus(Source);
	if (bNewState && bStarted && (Agent.State == ACP_AGENT_NEEDS_LOGIN || Agent.State == ACP_AGENT_FAILED))
	{
		Attention =
			AgentTitle() + (Agent.State == ACP_AGENT_FAILED ? " has stopped working." : " needs you to log in.");
	}
}

void FPanel::ApplySession(acp_id Session, const acp_session& Source)
{
	std::unique_ptr<FChat>& Chat = Chats[Session];
	if (!Chat)
	{
		Chat = std::make_unique<FChat>();
		Chat->Id = Session;
		ActiveChat = Source.parent == 0 && ActiveChat == 0 ? Session : ActiveChat;
	}
	Chat->Parent = Source.parent;
	Chat->State = Source.state;
	Chat->Key = View(Source.key);
	Chat->Title = Brief(View(Source.title));
	// A sub-agent's rows stay readable for as long as its parent's.
	if (Source.state == ACP_SESSION_CLOSED && FindChat(Source.parent) == nullptr)
	{
		CloseChat(Session);
	}
}

void FPanel::ApplyRequest(const acp_event& Event)
{
	// What it showed in full is gone or has changed.
	if (!Sheets.empty() && Sheets.back()->Request == Event.id)
	{
		CloseSheet();
	}
	if (Event.kind == ACP_EVENT_QUESTION_CLOSED)
	{
		return EraseWhere(Requests, [&](const std::unique_ptr<FRequest>& Request) { return Request->Id == Event.id; });
	}
	FRequest* Request = FindRequest(Event.id);
	if (Request == nullptr)
	{
		Request = Requests.emplace_back(std::make_unique<FRequest>()).get();
		Request->Id = Event.id;
		Request->Session = Event.session;
		Attention = AgentTitle() + (Event.kind == ACP_EVENT_PERMISSION ? " asks for permission." : " has a question.");
	}
	if (Event.kind == ACP_EVENT_PERMISSION)
	{
		Request->Assign(*Event.data.permission);
	}
	else
	{
		Request->Assign(*Event.data.elicitation);
	}
}

bool FPanel::ApplyToChat(const acp_event& Event, FChat& Chat)
{
	const auto Sent = Prompts.find(Event.id);
	switch (Event.kind)
	{
	case ACP_EVENT_PROMPT_QUEUED:
		if (Sent != Prompts.end())
		{
			Sent->second.Session = Chat.Id;
			Chat.Queue.push_back({Event.id, Brief(View(Event.text))});
		}
		return true;
	case ACP_EVENT_TURN_STARTED:
		EraseWhere(Chat.Queue, [&](const FQueuedPrompt& Queued) { return Queued.Id == Event.id; });
		if (Sent != Prompts.end())
		{
			Sent->second.bStarted = true;
		}
		return true;
	case ACP_EVENT_TURN_ENDED:
		Chat.Transcript.MarkAnswer();
		if (Chat.Parent == 0 && Chat.Queue.empty() && Event.code != ACP_STOP_CANCELLED && Attention.empty())
		{
			Attention = AgentTitle() + (Event.code == ACP_STOP_END_TURN ? " has finished." : " has stopped early.");
		}
		return true;
	case ACP_EVENT_SELECTORS:
		return Chat.Assign(*Event.data.selectors, Slice);
	case ACP_EVENT_COMMANDS:
		return Chat.Assign(*Event.data.commands, Slice);
	case ACP_EVENT_USAGE:
		Chat.UsedTokens = Event.data.usage->used_tokens;
		Chat.WindowTokens = Event.data.usage->window_tokens;
		Chat.Cost = Event.data.usage->cost;
		Chat.Currency = Brief(View(Event.data.usage->currency), 8);
		return true;
	default:
		return true;
	}
}

bool FPanel::ApplyToSheet(const acp_event& Event, FSheet& Sheet)
{
	FTranscript& Page = Sheet.Transcript;
	const auto LastRow = [&Page](uint32_t Kind, bool bAdd) -> FRow&
	{ return Page.Edit(bAdd || Page.AllRows().IsEmpty() ? Page.AddRow(Kind) : Page.AllRows().Num() - 1); };
	switch (Event.kind)
	{
	case ACP_EVENT_TEXT:
		if (Event.text.len > 0)
		{
			LastRow(RowOutput, false).AppendText(View(Event.text));
		}
		return true;
	case ACP_EVENT_DIFF:
		return LastRow(RowOutput, false).Body.AddDiff(*Event.data.diff, Slice);
	case ACP_EVENT_CHECKS:
	{
		FItem Item;
		DescribeFindings(Item);
		Page.AddFixed(std::move(Item));
		return true;
	}
	case ACP_EVENT_STORED_CHANGES:
	case ACP_EVENT_UNDO_PREVIEW:
	case ACP_EVENT_UNDONE:
	{
		const acp_change_set& Source = *Event.data.change_set;
		FRow& Row = LastRow(RowChanges, Slice.IsFresh());
		Row.Title = Event.kind == ACP_EVENT_UNDO_PREVIEW
			? "The undo will change"
			: (Source.undoes != 0 ? "Undo: " : "") + Brief(View(Source.label));
		return Row.Assign(Source, Slice);
	}
	case ACP_EVENT_SESSION_PAGE:
	{
		const acp_session_page& Source = *Event.data.session_page;
		Sheet.NextLabel = Source.next_cursor.len > 0 ? "Show more" : "";
		Sheet.Next = [Cursor = Own(Source.next_cursor)](FPanel& Panel)
		{ Panel.Await(*Panel.Sheets.back(), Panel.Client.Call(&FApi::acp_list_sessions, Str(Cursor))); };
		return Slice.Each(Source.count,
			[&](size_t Index)
			{
				Page.AddFixed(DescribeStoredChat(*Source.items[Index]));
				return size_t{1024};
			});
	}
	default:
		return true;
	}
}

// A turn's changes go into its chat, and an undo's into the one that is active.
bool FPanel::ApplyChanges(const acp_event& Event)
{
	const acp_change_set& Source = *Event.data.change_set;
	const acp_id Session = Event.kind == ACP_EVENT_UNDONE ? ActiveChat : Event.session;
	FChangesPlace& Place = ChangesPlaces.try_emplace(Event.id, FChangesPlace{Session}).first->second;
	FChat* const Chat = FindChat(Place.Session);
	if (Chat == nullptr || Source.file_count == 0)
	{
		return true;
	}
	const bool bFirstReport = Place.Row == FTranscript::NoRow;
	Place.Row = bFirstReport ? Chat->Transcript.AddRow(RowChanges) : Place.Row;
	FRow& Row = Chat->Transcript.Edit(Place.Row);
	Row.Title = Source.undoes != 0 ? "Undone" : "Changed";
	if (!Row.Assign(Source, Slice))
	{
		return false;
	}
	if (Row.Extras->Rebuild > std::exchange(Place.Rebuild, Row.Extras->Rebuild) && Row.Extras->Rebuild > Rebuild)
	{
		Rebuild = Row.Extras->Rebuild;
	}
	return true;
}
} // namespace Acp
