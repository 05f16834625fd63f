<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="16" tileheight="16" tilecount="108" columns="12">
 <image source="tiles.svg" width="192" height="144"/>
 <tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="3"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="4"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="5"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="6"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="7"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="8"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="9"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="12"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="13"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="14"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="15"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="16"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="17"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="18"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="19"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="20"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="21"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="22"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="23"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="24"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="25"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="26"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="27"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="28"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="29"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="30"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="31"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="32"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="33"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="34"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="34" duration="450"/><frame tileid="48" duration="450"/></animation></tile>
 <tile id="35"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="35" duration="450"/><frame tileid="49" duration="450"/></animation></tile>
 <tile id="36"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="37"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="39"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="40"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="41"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="42"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="43"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="44"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="45"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="46"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="46" duration="450"/><frame tileid="60" duration="450"/></animation></tile>
 <tile id="47"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="47" duration="450"/><frame tileid="61" duration="450"/></animation></tile>
 <tile id="48"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="49"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="56"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="56" duration="450"/><frame tileid="57" duration="450"/></animation></tile>
 <tile id="57"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="59"><animation><frame tileid="59" duration="450"/><frame tileid="62" duration="450"/></animation></tile>
 <tile id="60"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="61"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="63"><animation><frame tileid="63" duration="450"/><frame tileid="64" duration="450"/></animation></tile>
 <tile id="65"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="66"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="67"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="68"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="69"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="71"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="72"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="73"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="74"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="77"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="77" duration="450"/><frame tileid="78" duration="450"/></animation></tile>
 <tile id="78"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="79"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="82"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="83"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="85"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="86"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="87"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="88"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="89"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="90"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="94"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="95"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="97"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="98"><properties><property name="collides" type="bool" value="true"/></properties><animation><frame tileid="98" duration="450"/><frame tileid="99" duration="450"/></animation></tile>
 <tile id="99"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="100"><properties><property name="collides" type="bool" value="true"/></properties></tile>
</tileset>
