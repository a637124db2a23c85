//! Finds, starts and stops the agent.
