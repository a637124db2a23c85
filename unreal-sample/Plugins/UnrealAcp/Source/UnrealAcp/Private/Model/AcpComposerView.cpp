// The strips around the text box: the tray above it and the footer below.
#include "Model/AcpPanel.h"

#include <cstdio>

namespace Acp
{
static void DescribePlanProgress(const FChat& Chat, FItem& Item)
{
	constexpr size_t MostSteps = 200;
	const FRow* const Plan = Chat.Transcript.Plan();
	const size_t Count = Chat.IsBusy() && Plan != nullptr && Plan->Extras ? Plan->Extras->Steps.Num() : 0;
	for (size_t Index = 0; Index < Count && Index < MostSteps; ++Index)
	{
		const FPlanStep& Step = Plan->Extras->Steps[Index];
		if (Step.Progress == ACP_PROGRESS_IN_PROGRESS)
		{
			const std::string Place = "Step " + std::to_string(Index + 1) + " of " + std::to_string(Count) + "  ";
			Item.Add().Text().Add(Place, ETone::Accent).Add(Brief(Step.Text), ETone::Quiet);
			return;
		}
	}
}

void FPanel::DescribeTray(FItem& Item) const
{
	const FChat* const Chat = FindChat(ActiveChat);
	if (Sheets.empty() && Front() != nullptr && !Front()->bFollows)
	{
		const auto Jump = [](FPanel& Panel) { Panel.Follow(); };
		Item.Add().Button("Jump to the latest", Jump, EControl::QuietButton);
	}
	if (!Problem.empty())
	{
		Item.Say(Problem, ETone::Bad)
			.Button(
				"Dismiss", [](FPanel& Panel) { Panel.Problem.clear(); }, EControl::QuietButton);
	}
	if (bStarted && !bRelaunching && !Host.Settings().RunsTheSameAs(Launched))
	{
		Item.Say("The agent's settings have changed.", ETone::Warning)
			.Button("Stop it and apply them", [](FPanel& Panel) { Panel.Relaunch(); });
	}
	if (Rebuild != ERebuild::Nothing)
	{
		const bool bLive = Host.CanRecompile();
		FPart& Hint =
			Item.Say(Rebuild == ERebuild::Everything ? "Headers or build files changed. New types, properties and "
													   "modules need a build with the editor closed."
													 : "C++ changed. The editor runs the old code until you recompile.",
				ETone::Warning);
		if (bLive)
		{
			Hint.Button("Recompile", [](FPanel& Panel) { Panel.Rebuild = ERebuild::Nothing, Panel.Host.Recompile(); })
				.Tip = "With Live Coding";
		}
		Hint.Button(
			"Dismiss", [](FPanel& Panel) { Panel.Rebuild = ERebuild::Nothing; }, EControl::QuietButton);
	}
	if (Chat != nullptr)
	{
		DescribePlanProgress(*Chat, Item);
		for (const FQueuedPrompt& Queued : Chat->Queue)
		{
			FPart& Part = Item.Add(ELook::Band, true);
			Part.Subject = Queued.Id;
			Part.Text().Add("Queued  ", ETone::Accent).Add(Queued.Text);
			Part.Button(
				"Take back",
				[Id = Queued.Id](FPanel& Panel) { Panel.Track(Panel.Client.Call(&FApi::acp_withdraw, Id)); },
				EControl::QuietButton);
		}
		const std::vector<const FSlashCommand*> Suggested = Writing.Suggest(Chat->Commands);
		for (size_t Index = 0; Index < Suggested.size(); ++Index)
		{
			const FSlashCommand& Command = *Suggested[Index];
			FPart& Part = Item.Add(Index == Writing.Highlighted % Suggested.size() ? ELook::User : ELook::Code);
			Part.LeadingControls = 1;
			Part.Button(
				"/" + Command.Name, [Name = Command.Name](FPanel& Panel) { Panel.Writing.Complete(Name); },
				EControl::QuietButton);
			Part.Text()
				.Add(Command.Hint.empty() ? "" : Command.Hint + "  ", ETone::Quiet, ACP_STYLE_ITALIC)
				.Add(Command.Description, ETone::Quiet);
		}
	}
	const std::vector<FAttachment>& Attachments = Writing.Current().Attachments;
	if (HasComposer() && !Attachments.empty())
	{
		FPart& Part = Item.Add(ELook::Plain, true);
		for (size_t Index = 0; Index < Attachments.size(); ++Index)
		{
			Part.Button(Brief(Attachments[Index].Label, 40) + "  x",
					[Index](FPanel& Panel) { Panel.Writing.Detach(Index); })
				.Tip = "Remove this attachment";
		}
	}
}

static std::string UsageWords(const FChat& Chat)
{
	const auto Thousands = [](uint64_t Tokens)
	{ return Tokens < 1000 ? std::to_string(Tokens) : std::to_string(Tokens / 1000) + "k"; };
	std::string Words = Chat.UsedTokens == 0 ? "" : Thousands(Chat.UsedTokens);
	Words += Words.empty()       ? ""
		: Chat.WindowTokens == 0 ? " tokens"
								 : " of " + Thousands(Chat.WindowTokens) + " tokens";
	if (!Chat.Currency.empty() && Chat.Cost > 0)
	{
		char Cost[32];
		std::snprintf(Cost, sizeof Cost, "%.2f ", Chat.Cost);
		Words += (Words.empty() ? "" : ", ") + (Cost + Chat.Currency);
	}
	return Words;
}

void FPanel::AddSelector(const FChat& Chat, size_t Index, FPart& Part)
{
	const FSelector& Selector = Chat.Selectors[Index];
	const auto Set = [Session = Chat.Id, Key = Selector.Key](const std::string& Value) -> FAction
	{
		return [=](FPanel& Panel)
		{ Panel.Track(Panel.Client.Call(&FApi::acp_set_selector, Session, Str(Key), Str(Value))); };
	};
	const auto Choices = [Session = Chat.Id, Key = Selector.Key, Index, Set](const FPanel& Panel)
	{
		std::vector<FMenuChoice> Menu;
		const FChat* const Owner = Panel.FindChat(Session);
		if (Owner != nullptr && Index < Owner->Selectors.size() && Owner->Selectors[Index].Key == Key)
		{
			const FSelector& Now = Owner->Selectors[Index];
			for (const FChoice& Choice : Now.Choices)
			{
				Menu.push_back({Brief(Choice.Group.empty() ? Now.Name : Choice.Group), Brief(Choice.Name),
					Choice.Description, Set(Choice.Value), Choice.Value == Now.Value});
			}
		}
		return Menu;
	};
	const bool bOn = Selector.Value == "true";
	FControl& Control = Selector.bSwitch ? Part.Toggle(Selector.Name, bOn, Set(bOn ? "false" : "true"))
										 : Part.Menu(Selector.ValueName, Choices);
	Control.Tip = Selector.Description.empty() ? Selector.Name : Selector.Description;
}

void FPanel::DescribeFooter(FItem& Item) const
{
	if (!HasComposer())
	{
		return;
	}
	const FChat* const Chat = FindChat(ActiveChat);
	const auto Attachable = [](const FPanel& Panel)
	{
		std::vector<FMenuChoice> Menu{{"", "Selected assets", "Those selected in the Content Browser",
			[](FPanel& Chosen) { Chosen.AttachAssets(); }}};
		if (Panel.Agent.Can(ACP_CAN_ATTACH_IMAGE))
		{
			Menu.push_back({"", "Viewport screenshot", "", [](FPanel& Chosen) { Chosen.AttachViewport(); }});
		}
		return Menu;
	};
	const auto Switch = [](FPanel& Panel)
	{
		FSettings Switched = Panel.Host.Settings();
		Switched.bSendsContext = !Switched.bSendsContext;
		Panel.Host.SaveSettings(Switched);
	};
	const auto Preview = [](FPanel& Panel)
	{
		Panel.Track(Panel.Client.SetContext(Panel.Host.Context()));
		const acp_id Call = Panel.Client.Call(&FApi::acp_preview_context, Panel.ActiveChat);
		Panel.OpenSheet("Editor context", Call, "There is none.");
	};

	FPart& Sending = Item.Add(ELook::Plain, true);
	Sending.Menu("Attach", Attachable);
	Sending.Toggle("Context", Host.Settings().bSendsContext, Switch).Tip =
		"Send the map, the play state, the selection, unsaved packages and recent errors with each prompt";
	Sending.Button("Preview", Preview, EControl::QuietButton).Tip = "See the context that would be sent";
	Sending.LeadingControls = Sending.Controls.size();
	Sending.Text();
	const bool bBusy = Chat != nullptr && Chat->IsBusy();
	if (bBusy)
	{
		Sending.Button("Stop", [](FPanel& Panel) { Panel.Cancel(); }).Tip = "Esc";
	}
	FControl& SendButton = Sending.Button(
		bBusy ? "Queue" : "Send", [](FPanel& Panel) { Panel.Send(); }, EControl::PrimaryButton);
	SendButton.Tip = "Enter";
	SendButton.bEnabled = !Writing.IsBlank();

	FPart& Pickers = Item.Add(ELook::Plain, true);
	Pickers.Subject = ActiveChat;
	constexpr size_t MostSelectors = 16;
	for (size_t Index = 0; Chat != nullptr && Index < Chat->Selectors.size() && Index < MostSelectors; ++Index)
	{
		AddSelector(*Chat, Index, Pickers);
	}

	FPart& Status = Item.Add();
	const bool bNearlyFull =
		Chat != nullptr && Chat->WindowTokens > 0 && Chat->UsedTokens >= Chat->WindowTokens / 10 * 8;
	Status.Text().Add(Chat != nullptr ? UsageWords(*Chat) : "", bNearlyFull ? ETone::Warning : ETone::Quiet);
	const auto ShowChecks = [](FPanel& Panel)
	{ Panel.OpenSheet("Validation", Panel.Validate(), "Nothing was checked."); };
	Status.Button("Validate", ShowChecks, EControl::QuietButton).Tip = "Check the agent, its setup and editor control";
}
} // namespace Acp
