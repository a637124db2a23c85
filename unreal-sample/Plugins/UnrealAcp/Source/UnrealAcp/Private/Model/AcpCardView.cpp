// Whatever waits for the user: a permission, a form, a login or an agent that has stopped.
#include "Model/AcpPanel.h"

#include <utility>

namespace Acp
{
// A card shows this much, and the first piece of the detail. The rest is a click away.
constexpr size_t CardTitleBytes = 1024;
constexpr size_t CardLocations = 8;

static FPart& AddCardHead(FItem& Item, const std::string& Title, ETone Tone)
{
	FPart& Part = Item.Add(ELook::User, true);
	Part.Text().Add(Title, Tone, ACP_STYLE_BOLD);
	return Part;
}

void FPanel::DescribeCard(bool bButtons, FItem& Item) const
{
	if (!bStarted || bRelaunching)
	{
		return;
	}
	if (Requests.empty())
	{
		return bButtons ? void() : DescribeAgentTrouble(Item);
	}
	// One at a time, oldest first, so that a button never moves to another request while the user reads.
	const FRequest& Request = *Requests.front();
	if (!bButtons)
	{
		FPart& Part =
			AddCardHead(Item, AgentTitle() + (Request.bPermission ? " asks for permission" : " asks"), ETone::Warning);
		Part.Text().Add(Requests.size() > 1 ? "  1 of " + std::to_string(Requests.size()) : "", ETone::Quiet);
		if (Request.Session != ActiveChat && FindChat(Request.Session) != nullptr)
		{
			Part.Button(
				"Show its chat", [Session = Request.Session](FPanel& Panel) { Panel.ShowChat(Session); },
				EControl::QuietButton);
		}
	}
	if (Request.bPermission)
	{
		bButtons ? DescribeOptions(Request, Item) : DescribePermission(Request, Item);
	}
	else
	{
		bButtons ? DescribeReplies(Request, Item) : DescribeElicitation(Request, Item);
	}
	if (bButtons)
	{
		for (FControl& Control : Item.Parts.back().Controls)
		{
			Control.bEnabled = Request.bArmed && !Request.bAnswered;
		}
		if (!Request.Problem.empty())
		{
			Item.Say(Request.Problem, ETone::Bad);
		}
	}
	Item.About(Request.Id);
}

// The agent words its options, so the panel says what each one does.
static const char* OptionMeaning(uint32_t Kind)
{
	switch (Kind)
	{
	case ACP_OPTION_ALLOW_ONCE:
		return "Allows this once";
	case ACP_OPTION_ALLOW_ALWAYS:
		return "Allows this, and the agent will not ask about the like again";
	case ACP_OPTION_REJECT_ONCE:
		return "Refuses this once";
	case ACP_OPTION_REJECT_ALWAYS:
		return "Refuses this and the like";
	default:
		return "The agent does not say what this does";
	}
}

void FPanel::DescribePermission(const FRequest& Request, FItem& Item)
{
	FStyledText& Title = Item.Say(Head(Request.Title, CardTitleBytes)).Text();
	for (size_t Index = 0; Index < Request.Locations.size() && Index < CardLocations; ++Index)
	{
		Title.Break().Add(Request.Locations[Index], ETone::Quiet, 0, 0, SourceLink(Request.Locations[Index]));
	}
	Title.Add(Request.Locations.size() > CardLocations
			? "\nand " + Counted(Request.Locations.size() - CardLocations, "more file")
			: "",
		ETone::Warning);
	if (Request.Detail.PieceCount() > 0)
	{
		Request.Detail.Describe(0, ETone::Normal, Item);
	}
}

void FPanel::DescribeOptions(const FRequest& Request, FItem& Item) const
{
	const acp_id Id = Request.Id;
	if (Request.bCut || Request.Detail.PieceCount() > 1 || Request.Title.size() > CardTitleBytes)
	{
		const auto ShowAll = [Id](FPanel& Panel)
		{
			Panel.OpenSheet("The whole request", Panel.Client.Call(&FApi::acp_request_detail, Id), "It has no more.")
				.Request = Id;
		};
		Item.Say("This is only part of the request.", ETone::Warning).Button("Show all of it", ShowAll);
	}

	const auto Find = [&Request](uint32_t Kind)
	{
		uint32_t Index = 0;
		while (Index < Request.Options.size() && Request.Options[Index].Kind != Kind)
		{
			++Index;
		}
		return Index < Request.Options.size() ? std::optional<uint32_t>(Index) : std::nullopt;
	};
	if (Request.bMcpTool && Find(ACP_OPTION_ALLOW_ALWAYS))
	{
		Item.Say("\"" + Brief(Request.Options[*Find(ACP_OPTION_ALLOW_ALWAYS)].Name) +
				"\" covers every action of this tool, not only this one.",
			ETone::Warning);
	}
	const std::vector<std::string> ReadOnly = ReadOnlyTargets(Request);
	const std::optional<uint32_t> AllowOnce = Find(ACP_OPTION_ALLOW_ONCE);
	const bool bOffersCheckOut = !ReadOnly.empty() && AllowOnce && Host.CanCheckOut();
	if (!ReadOnly.empty())
	{
		FStyledText& Note =
			Item.Say(bOffersCheckOut ? "Not checked out:" : "Read-only, so the edit may fail:", ETone::Warning).Text();
		for (const std::string& File : ReadOnly)
		{
			Note.Break().Add(InsideProject(Host.ProjectDir(), File));
		}
	}

	FPart& Buttons = Item.Add(ELook::Plain, true);
	if (bOffersCheckOut)
	{
		Buttons
			.Button(
				"Check out and allow",
				[Id, Option = *AllowOnce](FPanel& Panel) { Panel.CheckOutAndAnswer(Id, Option); },
				EControl::PrimaryButton)
			.Tip = "Checks the files out, then allows this once";
	}
	for (uint32_t Index = 0; Index < Request.Options.size(); ++Index)
	{
		const FPermissionOption& Option = Request.Options[Index];
		const EControl Kind = AllowOnce == Index && !bOffersCheckOut ? EControl::PrimaryButton : EControl::Button;
		Buttons
			.Button(
				Option.Name.empty() ? OptionMeaning(Option.Kind) : Option.Name,
				[Id, Index](FPanel& Panel) { Panel.Answer(Id, Index); }, Kind)
			.Tip = OptionMeaning(Option.Kind);
	}
	if (!Find(ACP_OPTION_REJECT_ONCE))
	{
		Buttons.Button("Cancel", [Id](FPanel& Panel) { Panel.Answer(Id, ACP_NO_OPTION); }).Tip =
			"Picks none of these, which may end the turn";
	}
}

void FPanel::DescribeField(const FRequest& Request, size_t Index, FItem& Item)
{
	const FFormField& Field = Request.Fields[Index];
	const auto Change = [Id = Request.Id, Index](FPanel& Panel, const std::string& Value)
	{
		FRequest* const Open = Panel.FindRequest(Id);
		if (Open == nullptr || Index >= Open->Fields.size())
		{
			return;
		}
		FFormField& Changed = Open->Fields[Index];
		if (Changed.Kind == ACP_FIELD_CHOICES)
		{
			return Changed.Toggle(Value);
		}
		Changed.Answers.assign(Value.empty() && Changed.Kind != ACP_FIELD_CHOICE ? 0 : 1, Value);
	};
	const auto Pick = [&Change](const std::string& Value) -> FAction
	{ return [Change, Value](FPanel& Panel) { Change(Panel, Value); }; };

	FStyledText& Label = Item.Say(Field.Title, ETone::Normal, ACP_STYLE_BOLD).Text();
	Label.Add(Field.bRequired ? "  required" : "", ETone::Quiet)
		.Add(Field.Description.empty() ? "" : "\n" + Field.Description, ETone::Quiet);
	FPart& Part = Item.Add();
	switch (Field.Kind)
	{
	case ACP_FIELD_TEXT:
	case ACP_FIELD_NUMBER:
	case ACP_FIELD_INTEGER:
	{
		FControl& Input = Part.Button(Field.Hint, nullptr, EControl::Input);
		Input.Tip = Field.Title;
		Input.Value = Field.Answers.empty() ? "" : Field.Answers.front();
		Input.Edit = Change;
		break;
	}
	case ACP_FIELD_BOOLEAN:
		Part.Toggle("Yes", Field.Has("true"), Pick(Field.Has("true") ? "false" : "true"));
		break;
	case ACP_FIELD_CHOICE:
	case ACP_FIELD_CHOICES:
		for (const FChoice& Choice : Field.Choices)
		{
			Part.Toggle(Choice.Name, Field.Has(Choice.Value), Pick(Choice.Value)).Tip = Choice.Description;
		}
		break;
	default:
		Part.Text().Add("This kind of question cannot be answered here.", ETone::Warning);
	}
}

void FPanel::DescribeElicitation(const FRequest& Request, FItem& Item)
{
	Item.Say(Request.Title);
	if (!Request.Address.empty())
	{
		// Not a link: it opens only when the user accepts.
		Item.Say("It wants you to open a page on ").Text().Add(Request.AddressHost, ETone::Normal, ACP_STYLE_BOLD);
		Item.Add(ELook::Code, true).Text().Add(Request.Address, ETone::Normal, ACP_STYLE_CODE);
	}
	if (!Request.Warning.empty())
	{
		Item.Say(Request.Warning, ETone::Warning);
	}
	for (size_t Index = 0; Index < Request.Fields.size(); ++Index)
	{
		DescribeField(Request, Index, Item);
	}
}

void FPanel::DescribeReplies(const FRequest& Request, FItem& Item)
{
	const auto Replying = [Id = Request.Id](uint32_t How)
	{ return [Id, How](FPanel& Panel) { Panel.Reply(Id, How); }; };
	FPart& Buttons = Item.Add(ELook::Plain, true);
	Buttons.Button(
		Request.Address.empty() ? "Submit" : "Open the page", Replying(ACP_REPLY_ACCEPT), EControl::PrimaryButton);
	Buttons.Button("Decline", Replying(ACP_REPLY_DECLINE));
	Buttons.Button("Cancel", Replying(ACP_REPLY_CANCEL));
}

void FPanel::DescribeLogin(FItem& Item) const
{
	FPart& Top = AddCardHead(
		Item, Agent.State == ACP_AGENT_NEEDS_LOGIN ? AgentTitle() + " needs you to log in" : "Log in", ETone::Warning);
	if (bOffersLogin)
	{
		Top.Button(
			"Dismiss", [](FPanel& Panel) { Panel.bOffersLogin = false; }, EControl::QuietButton);
	}
	if (LoginCall != 0)
	{
		Item.Say("Waiting for the login. Look for it in your browser.", ETone::Quiet)
			.Button(
				"Give up", [](FPanel& Panel) { Panel.Track(Panel.Client.Call(&FApi::acp_withdraw, Panel.LoginCall)); });
		return;
	}
	if (!Agent.Problem.empty())
	{
		Item.Say(Agent.Problem, ETone::Quiet);
	}
	const char* const RunHints[] = {"Run this in a terminal:", "Run this in PowerShell:"};
	for (const FLoginMethod& Method : Agent.LoginMethods)
	{
		FPart& Part = Item.Say(Method.Name, ETone::Normal, ACP_STYLE_BOLD);
		Part.Text().Add(Method.Description.empty() ? "" : "\n" + Method.Description, ETone::Quiet);
		if (Method.Command.Words.empty())
		{
			Part.Button(
				"Log in", [Key = Method.Key](FPanel& Panel) { Panel.LogIn(Key); }, EControl::PrimaryButton);
			continue;
		}
		Part.Text().Break().Add(RunHints[static_cast<size_t>(EShell::Native)], ETone::Quiet);
		// The values are not redacted, so they go to the clipboard only.
		FTerminalCommand Masked = Method.Command;
		for (auto& Variable : Masked.Environment)
		{
			Variable.second = "...";
		}
		FPart& Command = Item.Add(ELook::Code);
		Command.Text().Add(Masked.Quoted(EShell::Native), ETone::Normal, ACP_STYLE_CODE);
		Command.Button(
			"Copy", [Line = Method.Command.Quoted(EShell::Native)](FPanel& Panel) { Panel.Host.CopyText(Line); });
	}
	Item.Add(ELook::Plain, true).Button("I have logged in", [](FPanel& Panel) { Panel.Restart(); }).Tip =
		"Restarts the agent";
}

void FPanel::DescribeAgentTrouble(FItem& Item) const
{
	const FChat* const Chat = FindChat(ActiveChat);
	const bool bStuck = Chat != nullptr && Chat->State == ACP_SESSION_STUCK;
	if (Agent.State == ACP_AGENT_NEEDS_LOGIN || (bOffersLogin && Agent.State == ACP_AGENT_READY))
	{
		DescribeLogin(Item);
	}
	else if (Agent.State == ACP_AGENT_FAILED || Agent.State == ACP_AGENT_STOPPED || bStuck)
	{
		const bool bFailed = Agent.State == ACP_AGENT_FAILED;
		const char* const Trouble = bFailed ? " has stopped working"
			: bStuck                        ? " ignores the request to stop"
											: " is not running";
		AddCardHead(Item, AgentTitle() + Trouble, bFailed ? ETone::Bad : ETone::Warning)
			.Button(
				"Restart", [](FPanel& Panel) { Panel.Restart(); }, EControl::PrimaryButton);
		if (!Agent.Problem.empty())
		{
			Item.Add(ELook::Code).Text().Add(Agent.Problem, ETone::Normal, ACP_STYLE_CODE);
		}
	}
}
} // namespace Acp
