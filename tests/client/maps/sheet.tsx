<?xml version="1.0" encoding="UTF-8"?>
<tileset name="sheet" tilewidth="16" tileheight="16" spacing="2" margin="3" tilecount="16" columns="4">
 <image source="sheet.png" trans="ff00ff" width="76" height="76"/>
 <tile id="15">
  <animation>
   <frame tileid="15" duration="500"/>
   <frame tileid="2" duration="1000"/>
  </animation>
 </tile>
</tileset>
