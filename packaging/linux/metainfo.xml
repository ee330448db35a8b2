<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$app_id</id>
  <name>Roost</name>
  <summary>$summary</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>$licence</project_license>
  <description>
    <p>
      Roost drives Codex, Claude Code, any ACP agent and a built-in one, side by side in Git worktrees.
      It shows what each is doing, which one needs you, how much quota is left, and whether the work can
      land safely.
    </p>
  </description>
  <launchable type="desktop-id">roost.desktop</launchable>
  <provides><binary>roost</binary></provides>
  <content_rating type="oars-1.1"/>
  <releases><release version="$version" date="$date"/></releases>
  $homepage
</component>
