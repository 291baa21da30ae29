@echo off
rem Installs snapref on Windows, and opens it. It fetches uv first if that is missing.
rem The x86-64 Python also runs on ARM, for which Vosk has no build.
chcp 65001 >nul
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
where uv >nul 2>nul || powershell -ExecutionPolicy ByPass -c "irm https://astral.sh/uv/install.ps1 | iex"
uv tool install --reinstall-package snapref --python cpython-3.11-windows-x86_64 "%~dp0." || (pause & exit /b 1)
for /f "delims=" %%d in ('uv tool dir --bin') do "%%d\snapref.exe"
