"""Write a resumable skill as an ordinary function. See docs/skill-sdks.md in the trueup package."""

from ._context import Command, CommandResult, Context
from ._define import Blocked, Refused, define_skill
from ._report import Report

__all__ = ["Blocked", "Command", "CommandResult", "Context", "Refused", "Report", "define_skill"]
