"""Codex's Windows build, unmodified, under Wine and in the same jail.

It shows what Codex decides before a program starts. What the Windows sandbox then enforces is not
seen: Wine has no access lists or firewall, and its `powershell.exe` runs nothing.
"""
