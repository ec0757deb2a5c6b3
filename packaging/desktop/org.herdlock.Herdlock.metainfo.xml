<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.herdlock.Herdlock</id>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <name>Herdlock</name>
  <summary>Find and repair stuck locks on Redis and memcached</summary>
  <developer_name>The Herdlock project</developer_name>
  <description>
    <p>
      Herdlock shows whether a Redis or memcached is healthy, which lock is stuck and why, and repairs it without
      touching any other. It knows the locks of dogpile.cache, Laravel, Symfony, PHP sessions and more.
    </p>
    <p>
      It also warms keys without overloading their origin, and has a lab in which a class can watch a real stampede.
    </p>
  </description>
  <launchable type="desktop-id">org.herdlock.Herdlock.desktop</launchable>
  <provides>
    <binary>herdlock</binary>
  </provides>
  <requires>
    <display_length compare="ge">720</display_length>
  </requires>
  <releases>
    <release version="2.0.0" date="2026-12-31"/>
  </releases>
  <content_rating type="oars-1.1"/>
</component>
