"""Write a resumable skill as an ordinary function. See docs/skill-sdks.md in the trueup package."""

from ._context import Command, CommandResult, Context
from ._define import Blocked, Refused, define_skill

__all__ = ["Blocked", "Command", "CommandResult", "Context", "Refused", "define_skill"]
