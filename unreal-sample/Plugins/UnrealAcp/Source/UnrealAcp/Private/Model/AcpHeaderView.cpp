// The strips above the list, and their menus.
#include "Model/AcpPanel.h"

namespace Acp
{
// Null for a custom agent, and until the presets are in.
const FAgentPreset* FPanel::LaunchedPreset() const
{
	const bool bDefault = Launched.Agent.empty() && Launched.Program.empty();
	for (const FAgentPreset& Preset : Presets)
	{
		// The library lists its default first.
		if (bDefault || Preset.Key == Launched.Agent)
		{
			return &Preset;
		}
	}
	return nullptr;
}

std::string FPanel::AgentTitle() const
{
	const FAgentPreset* const Preset = LaunchedPreset();
	return Preset != nullptr ? Preset->Name : Agent.Name.empty() ? "The agent" : Agent.Name;
}

void FPanel::AddAgentPicker(FPart& Part) const
{
	const auto Choices = [](const FPanel& Panel)
	{
		std::vector<FMenuChoice> Menu;
		for (const FAgentPreset& Preset : Panel.Presets)
		{
			const bool bInstalled = !Preset.Program.empty();
			const bool bCurrent = &Preset == Panel.LaunchedPreset();
			const FAction Choose = [Key = Preset.Key](FPanel& Chosen) { Chosen.ChooseAgent(Key); };
			Menu.push_back({"Agents", Preset.Name + (bInstalled ? "" : " (not installed)"),
				bInstalled ? Preset.Program : Preset.InstallHint, bCurrent ? FAction() : Choose, bCurrent});
		}
		Menu.push_back({"Other", "Another program...", "Name any agent that speaks the Agent Client Protocol",
			[](FPanel& Chosen) { Chosen.Host.OpenSettings(); }});
		return Menu;
	};
	Part.Menu(AgentTitle(), Choices).Tip = "Choosing another agent stops this one";
}

static const char* StatusWords(const FAgentStatus& Agent, const FChat* Chat, ETone& Tone)
{
	const auto Is = [&Tone](const char* Words, ETone Shown) { return Tone = Shown, Words; };
	switch (Agent.State)
	{
	case ACP_AGENT_STARTING:
		return Is("Starting", ETone::Accent);
	case ACP_AGENT_NEEDS_LOGIN:
		return Is("Needs a login", ETone::Warning);
	case ACP_AGENT_STOPPING:
		return Is("Stopping", ETone::Quiet);
	case ACP_AGENT_FAILED:
		return Is("Failed", ETone::Bad);
	case ACP_AGENT_READY:
		break;
	default:
		return Is("Not running", ETone::Quiet);
	}
	switch (Chat != nullptr ? Chat->State : uint32_t{ACP_SESSION_IDLE})
	{
	case ACP_SESSION_OPENING:
		return Is("Opening", ETone::Accent);
	case ACP_SESSION_BUSY:
		return Is("Working", ETone::Accent);
	case ACP_SESSION_CANCELLING:
		return Is("Cancelling", ETone::Warning);
	case ACP_SESSION_STUCK:
		return Is("Stuck", ETone::Bad);
	default:
		return Is("Ready", ETone::Good);
	}
}

void FPanel::DescribeHeader(FItem& Item) const
{
	if (!bStarted)
	{
		return;
	}
	const FChat* const Chat = FindChat(ActiveChat);
	FPart& Part = Item.Add(ELook::Band);
	AddAgentPicker(Part);
	Part.LeadingControls = 1;
	Part.Marker = "\xe2\x80\xa2";
	Part.MarkerTone = ETone::Warning;
	Part.Text().Add(bRelaunching ? "Switching"
			: !Requests.empty()  ? "Waiting for you"
								 : StatusWords(Agent, Chat, Part.MarkerTone));
	Part.Text().Add(Chat != nullptr && !Chat->Title.empty() ? "   " + Brief(Chat->Title, 40) : "", ETone::Quiet);
	FControl& New = Part.Button(
		"New chat", [](FPanel& Panel) { Panel.OpenChat(ACP_OPEN_NEW, ""); }, EControl::QuietButton);
	New.bEnabled = Agent.State == ACP_AGENT_READY;
	Part.Menu("Chats", [](const FPanel& Panel) { return Panel.ChatMenu(); });
	Part.Menu("More", [](const FPanel& Panel) { return Panel.MoreMenu(); });
}

std::vector<FMenuChoice> FPanel::ChatMenu() const
{
	std::vector<FMenuChoice> Menu;
	for (const auto& Entry : Chats)
	{
		const FChat& Chat = *Entry.second;
		if (Chat.Parent == 0)
		{
			const std::string Title = Chat.Title.empty() ? "Chat " + std::to_string(Menu.size() + 1) : Chat.Title;
			Menu.push_back({"Open", Title + (Chat.IsBusy() ? " (working)" : ""), "",
				[Id = Chat.Id](FPanel& Panel) { Panel.ShowChat(Id); }, Chat.Id == ActiveChat});
		}
	}
	if (Agent.Can(ACP_CAN_LIST_SESSIONS))
	{
		Menu.push_back({"History", "Earlier chats...", "", [](FPanel& Panel) { Panel.ShowHistory(); }});
	}
	if (ActiveChat != 0 && HasComposer())
	{
		Menu.push_back({"History", "Close this chat", "Ends its turn, if it has one",
			[Id = ActiveChat](FPanel& Panel) { Panel.Track(Panel.Client.Call(&FApi::acp_close_session, Id)); }});
	}
	return Menu;
}

FItem FPanel::DescribeStoredChat(const acp_stored_session& Stored) const
{
	FItem Item;
	const std::string Key = Own(Stored.key);
	const std::string When = Brief(Head(View(Stored.updated_at), 10));
	FPart& Part = Item.Say(Brief(View(Stored.title.len > 0 ? Stored.title : Stored.key), 120));
	Part.Text().Add("  " + When, ETone::Quiet);
	if (Agent.Can(ACP_CAN_LOAD_SESSION | ACP_CAN_RESUME_SESSION))
	{
		const uint32_t OpenMode = Agent.Can(ACP_CAN_LOAD_SESSION) ? ACP_OPEN_LOAD : ACP_OPEN_RESUME;
		Part.Button("Open", [OpenMode, Key](FPanel& Panel) { Panel.OpenChat(OpenMode, Key); });
	}
	if (Agent.Can(ACP_CAN_DELETE_SESSION))
	{
		// A menu, so that it takes two clicks.
		const FAction Delete = [Key](FPanel& Panel)
		{
			Panel.Track(Panel.Client.Call(&FApi::acp_delete_session, Str(Key)),
				[&Panel](int32_t Status, std::string_view Cause)
				{
					Panel.Complain(Status, Cause);
					if (!Panel.Sheets.empty())
					{
						Panel.ShowHistory();
					}
				});
		};
		Part.Menu("Delete",
			[Delete](const FPanel&) {
				return std::vector<FMenuChoice>{{"", "Delete for good", "", Delete}};
			});
	}
	return Item;
}

std::vector<FMenuChoice> FPanel::MoreMenu() const
{
	const auto ShowDiagnostics = [](FPanel& Panel)
	{
		Panel.OpenSheet(
			"Diagnostics", Panel.Client.Call(&FApi::acp_request_diagnostics), "The agent has printed nothing.");
	};
	const auto Ask = [](auto Call) { return [=](FPanel& Panel) { Panel.Track(Panel.Client.Call(Call)); }; };
	const std::string About = Agent.Name + " " + Agent.Version;
	std::vector<FMenuChoice> Menu{
		{"Project", "Recent changes", "What recent turns changed, with diffs and undo",
			[](FPanel& Panel) { Panel.ShowRecentChanges(); }},
		{"Project", "Settings...", "", [](FPanel& Panel) { Panel.Host.OpenSettings(); }},
		{About, "Diagnostics", "What the agent last printed", ShowDiagnostics},
		{About, "Restart", "The chats come back", [](FPanel& Panel) { Panel.Restart(); }},
		{About, "Stop the agent", "", Ask(&FApi::acp_stop)},
	};
	if (Agent.Can(ACP_CAN_LOG_OUT))
	{
		Menu.push_back({About, "Log out", Agent.Account, Ask(&FApi::acp_logout)});
	}
	if (!Agent.LoginMethods.empty() && Agent.State == ACP_AGENT_READY)
	{
		Menu.push_back({About, "Log in...", "", [](FPanel& Panel) { Panel.bOffersLogin = true; }});
	}
	return Menu;
}

void FPanel::DescribeBar(FItem& Item) const
{
	const FChat* const Chat = FindChat(ActiveChat);
	if (Sheets.empty() && (Chat == nullptr || Chat->Parent == 0))
	{
		return;
	}
	FPart& Part = Item.Add(ELook::User);
	Part.LeadingControls = 1;
	if (Sheets.empty())
	{
		Part.Button("Back", [Parent = Chat->Parent](FPanel& Panel) { Panel.ShowChat(Parent); });
		Part.Text().Add("Sub-agent", ETone::Normal, ACP_STYLE_BOLD);
		return;
	}
	const FSheet& Sheet = *Sheets.back();
	Part.Subject = static_cast<acp_id>(Sheet.Transcript.Identity());
	Part.Button("Back", [](FPanel& Panel) { Panel.CloseSheet(); });
	Part.Text()
		.Add(Sheet.Title, ETone::Normal, ACP_STYLE_BOLD)
		.Add(Sheet.Call != 0 ? "  loading..." : "", ETone::Quiet);
	if (Sheet.Call == 0 && !Sheet.NextLabel.empty())
	{
		const auto Next = [Identity = Sheet.Transcript.Identity()](FPanel& Panel)
		{
			const FSheet* const Top = Panel.Sheets.empty() ? nullptr : Panel.Sheets.back().get();
			if (Top != nullptr && Top->Transcript.Identity() == Identity && Top->Call == 0)
			{
				Panel.Run(Top->Next);
			}
		};
		Part.Button(Sheet.NextLabel, Next, EControl::PrimaryButton);
	}
}
} // namespace Acp
