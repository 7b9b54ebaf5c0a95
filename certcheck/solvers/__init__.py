"""Untrusted search. A fault here can cost a verdict, but cannot forge one."""
