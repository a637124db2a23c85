// Runs UnrealAcp.Build.cs for one platform and prints what it asks for: PLUGIN_DIR PLATFORM.
using System;
using System.Collections.Generic;
using System.IO;

namespace UnrealBuildTool
{
	public enum UnrealTargetPlatform { Win64, Linux, Mac } // Sentry Sentry.Build.cs:85

	public class ReadOnlyTargetRules // Sentry Sentry.Build.cs:47
	{
		public UnrealTargetPlatform Platform { get; set; } // Sentry Sentry.Build.cs:47
	}

	public abstract class ModuleRules // URust RustPlugin.Build.cs:5
	{
		public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs } // URust RustPlugin.Build.cs:9

		public PCHUsageMode PCHUsage { get; set; } // URust RustPlugin.Build.cs:9
		public string PluginDirectory { get { return Program.PluginDirectory; } } // Sentry Sentry.Build.cs:47
		public string ModuleDirectory { get { return Path.Combine(PluginDirectory, "Source", GetType().Name); } } // Sentry Sentry.Build.cs:66
		public List<string> PrivateDependencyModuleNames { get; } = new List<string>(); // UeMcp UE_MCP_Bridge.Build.cs:119
		public List<string> PrivateIncludePaths { get; } = new List<string>(); // URust RustPlugin.Build.cs:18
		public List<string> RuntimeDependencies { get; } = new List<string>(); // Sentry Sentry.Build.cs:93

		protected ModuleRules(ReadOnlyTargetRules Target) { } // URust RustPlugin.Build.cs:7
	}

	internal static class Program
	{
		internal static string PluginDirectory;

		private static void Main(string[] Arguments)
		{
			PluginDirectory = Arguments[0];
			UnrealTargetPlatform Platform = (UnrealTargetPlatform)Enum.Parse(typeof(UnrealTargetPlatform), Arguments[1]);
			ModuleRules Rules = new UnrealAcp(new ReadOnlyTargetRules { Platform = Platform });
			Rules.PrivateDependencyModuleNames.ForEach(Name => Console.WriteLine("module " + Name));
			Rules.PrivateIncludePaths.ForEach(Folder => Console.WriteLine("include " + Folder));
			Rules.RuntimeDependencies.ForEach(File => Console.WriteLine("runtime " + File));
		}
	}
}
