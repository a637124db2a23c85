#include "Containers/Ticker.h"
#include "CoreMinimal.h"
#include "Framework/Application/SlateApplication.h"
#include "Framework/Docking/TabManager.h"
#include "Misc/CoreDelegates.h"
#include "Modules/ModuleManager.h"
#include "Widgets/Docking/SDockTab.h"
#include "WorkspaceMenuStructure.h"
#include "WorkspaceMenuStructureModule.h"

#include "Editor/AcpEditorHost.h"
#include "Editor/AcpStrings.h"
#include "Widgets/SAcpPanel.h"

// Owns the view model and ticks it, so that a turn goes on while the tab is hidden or closed.
class FUnrealAcpModule final : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		if (IsRunningCommandlet() || !FSlateApplication::IsInitialized())
		{
			return;
		}
		Host = std::make_shared<FAcpEditorHost>();
		Host->Attach();
		Ticker = FTSTicker::GetCoreTicker().AddTicker(TEXT("UnrealAcp"), 0.0f,
			[this](float)
			{
				Host->Panel.Tick();
				return true;
			});
		FGlobalTabmanager::Get()
			->RegisterNomadTabSpawner(
				FName(FAcpEditorHost::TabName), FOnSpawnTab::CreateRaw(this, &FUnrealAcpModule::SpawnTab))
			.SetDisplayName(AcpToText("Agent Chat"))
			.SetTooltipText(AcpToText("Work on this project with a coding agent"))
			.SetGroup(WorkspaceMenu::GetMenuStructure().GetToolsCategory());
		// By ShutdownModule, the settings object may be gone.
		FCoreDelegates::OnPreExit.AddRaw(this, &FUnrealAcpModule::Finish);
	}

	virtual void ShutdownModule() override
	{
		FCoreDelegates::OnPreExit.RemoveAll(this);
		Finish();
	}

private:
	TSharedRef<SDockTab> SpawnTab(const FSpawnTabArgs&)
	{
		// The widgets keep the whole host alive, since a tab can outlive Finish.
		const FAcpPanelRef Panel(Host, &Host->Panel);
		return SNew(SDockTab).TabRole(ETabRole::NomadTab)[SNew(SAcpPanel, Panel)];
	}

	void Finish()
	{
		if (!Host)
		{
			return;
		}
		FTSTicker::RemoveTicker(Ticker);
		if (FSlateApplication::IsInitialized())
		{
			FGlobalTabmanager::Get()->UnregisterNomadTabSpawner(FName(FAcpEditorHost::TabName));
		}
		Host->Detach();
		Host->Panel.Shutdown();
		Host.reset();
	}

	std::shared_ptr<FAcpEditorHost> Host;
	FTSTicker::FDelegateHandle Ticker;
};

IMPLEMENT_MODULE(FUnrealAcpModule, UnrealAcp)
