<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Mill wiki</sitename>
    <dbname>millwiki</dbname>
    <base>https://mills.example/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Watermill</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">{{Infobox machine
| name = Watermill
| power = [[Water wheel]]
| uses = grinding [[grain]], sawing timber
}}
A '''watermill''' is a [[Mill (building)|mill]] driven by flowing water. A [[weir]] holds the [[river]] back, and a channel leads the water to a [[water wheel|wheel]], which turns the [[millstone]]s.&lt;ref&gt;{{cite book |title=Mills |year=1990}}&lt;/ref&gt;

== Working ==
[[File:Watermill.jpg|thumb|A mill beside its [[weir]]]]
A fall of {{convert|3|m|ft}} is enough to grind [[grain]] into [[flour]]. The miller sets the speed with a gate:
* an open gate lets more water reach the wheel
* a closed gate sends it back to the river

== See also ==
* [[Windmill]]

== References ==
&lt;references /&gt;

[[Category:Mills]]</text>
    </revision>
  </page>
  <page>
    <title>Windmill</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''windmill''' is a [[Mill (building)|mill]] that takes its power from the wind. Its sails can span {{convert|25|m|ft}}, and turn a pair of [[millstone]]s or a pump.

== History ==
Windmills were built where no [[river]] could drive a [[water mill]]. On flat land they drained fields, and in towns they ground [[grain]] into [[flour]].{{citation needed}}

[[Category:Mills]]</text>
    </revision>
  </page>
  <page>
    <title>Mill (building)</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''mill''' ({{langx|de|Mühle}}) is a building in which machines grind [[grain]]. A [[watermill]] stands by a [[river]], and a [[windmill]] on open ground. Both turn [[millstone|stones]] that make [[flour]].

[[Category:Mills]]</text>
    </revision>
  </page>
  <page>
    <title>Mill (currency)</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''mill''' is a unit of money worth {{frac|1|1000}} of a dollar. No coin has that value, but a tax on land or the price of [[grain]] may be stated in mills.</text>
    </revision>
  </page>
  <page>
    <title>Mill</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Mill''' may mean:
* [[Mill (building)]], in which grain is ground
* [[Mill (currency)]], a unit of money

{{disambiguation}}</text>
    </revision>
  </page>
  <page>
    <title>Water wheel</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''water wheel''' turns the flow of a [[river]] into power for a [[Mill (building)|mill]].

== Kinds ==
An ''undershot'' wheel dips into the stream. An ''overshot'' wheel is filled from above, and needs a [[weir]] to raise the water.

{| class="wikitable"
! Kind !! Water arrives
|-
| undershot || below
|-
| overshot || above
|}</text>
    </revision>
  </page>
  <page>
    <title>Millstone</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Millstones''' work in pairs inside a [[Mill (building)|mill]]. The upper stone turns, the lower stone lies still, and [[grain]] passes between them. A stone {{convert|1.2|m|ft|adj=mid|wide}} makes fine [[flour]].</text>
    </revision>
  </page>
  <page>
    <title>Weir</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''weir''' is a low dam across a [[river]]. Water flows over its top, so the river above it stays deep enough to feed a [[watermill]] or to carry boats.</text>
    </revision>
  </page>
  <page>
    <title>River</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>109</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">A '''river''' is a stream of fresh water that flows to a lake or the sea. Rivers carry boats, water fields, and drive [[watermill|mills]] by means of a [[waterwheel]].</text>
    </revision>
  </page>
  <page>
    <title>Grain</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Grain''' is the dry seed of wheat, rye, barley or another cereal. Most grain is ground into [[flour]] at a [[Mill (building)|mill]]. Its price was once quoted to the [[Mill (currency)|mill]].</text>
    </revision>
  </page>
  <page>
    <title>Flour</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>111</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">'''Flour''' is the powder made by grinding [[grain]] between [[millstone]]s. Mixed with water and baked, it becomes [[bread]].</text>
    </revision>
  </page>
  <page>
    <title>Water mill</title>
    <ns>0</ns>
    <id>12</id>
    <redirect title="Watermill" />
    <revision>
      <id>112</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">#REDIRECT [[Watermill]]</text>
    </revision>
  </page>
  <page>
    <title>Waterwheel</title>
    <ns>0</ns>
    <id>13</id>
    <redirect title="Water wheel" />
    <revision>
      <id>113</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">#REDIRECT [[Water wheel]]</text>
    </revision>
  </page>
  <page>
    <title>Template:Disambiguation</title>
    <ns>10</ns>
    <id>14</id>
    <revision>
      <id>114</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">''This page lists articles with the same name.'' __DISAMBIG__</text>
    </revision>
  </page>
  <page>
    <title>Category:Mills</title>
    <ns>14</ns>
    <id>15</id>
    <revision>
      <id>115</id>
      <timestamp>2026-01-01T00:00:00Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">Buildings that grind [[grain]].</text>
    </revision>
  </page>
</mediawiki>
