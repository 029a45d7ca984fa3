<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written and model-labelled hotel review sentences: a demonstration, not evidence. -->
<sentences>
  <sentence id="231">
    <text>I haven't slept in a bed that comfortable since I left home.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="positive" from="21" to="24"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="232">
    <text>What they call a short stroll to the beach took fifty sweaty minutes.</text>
    <aspectTerms>
      <aspectTerm term="beach" polarity="negative" from="37" to="42"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="233">
    <text>Having stayed here on three separate trips, I still think the location is the best on the island.</text>
    <aspectTerms>
      <aspectTerm term="location" polarity="positive" from="62" to="70"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="234">
    <text>The guest house stands on the north side of the harbour.</text>
    <aspectTerms>
      <aspectTerm term="harbour" polarity="neutral" from="48" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="235">
    <text>They send you the exact location by text on the day.</text>
    <aspectTerms>
      <aspectTerm term="location" polarity="neutral" from="24" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="236">
    <text>They tripled the rate for the festival weekend, which is plain greed.</text>
    <aspectTerms>
      <aspectTerm term="rate" polarity="negative" from="17" to="21"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="237">
    <text>Warm, buttery scones were waiting when we came in from the rain.</text>
    <aspectTerms>
      <aspectTerm term="scones" polarity="positive" from="14" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="238">
    <text>We came back from lunch to find our room crawling with ants.</text>
    <aspectTerms>
      <aspectTerm term="lunch" polarity="neutral" from="18" to="23"/>
      <aspectTerm term="room" polarity="negative" from="36" to="40"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="239">
    <text>The owner let himself in without knocking while I was getting dressed.</text>
    <aspectTerms>
      <aspectTerm term="owner" polarity="negative" from="4" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="240">
    <text>I'll compare prices again once our dates are fixed.</text>
    <aspectTerms>
      <aspectTerm term="prices" polarity="neutral" from="13" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="241">
    <text>Even on a student budget, the cost didn't hurt at all.</text>
    <aspectTerms>
      <aspectTerm term="cost" polarity="positive" from="30" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="242">
    <text>We drank our tea in the most enchanting rose garden.</text>
    <aspectTerms>
      <aspectTerm term="tea" polarity="neutral" from="13" to="16"/>
      <aspectTerm term="garden" polarity="positive" from="45" to="51"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="243">
    <text>I paid the deposit by phone to a delightful reservations agent.</text>
    <aspectTerms>
      <aspectTerm term="deposit" polarity="neutral" from="11" to="18"/>
      <aspectTerm term="reservations agent" polarity="positive" from="44" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="244">
    <text>Someone told us the cheese comes from a farm across the valley.</text>
    <aspectTerms>
      <aspectTerm term="cheese" polarity="neutral" from="20" to="26"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="245">
    <text>They add an insulting service charge to every glass of juice.</text>
    <aspectTerms>
      <aspectTerm term="service charge" polarity="negative" from="22" to="36"/>
      <aspectTerm term="juice" polarity="neutral" from="55" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="246">
    <text>Is the porridge made with milk or with water?</text>
    <aspectTerms>
      <aspectTerm term="porridge" polarity="neutral" from="7" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="247">
    <text>We booked specially for the spa, only to find it boarded up.</text>
    <aspectTerms>
      <aspectTerm term="spa" polarity="negative" from="28" to="31"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="248">
    <text>Halfway through the soup, my brother announced that he was engaged.</text>
    <aspectTerms>
      <aspectTerm term="soup" polarity="neutral" from="20" to="24"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="249">
    <text>You could not ask for a better location for exploring on foot.</text>
    <aspectTerms>
      <aspectTerm term="location" polarity="positive" from="31" to="39"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="250">
    <text>Switching to a single room triggered a ridiculous penalty charge.</text>
    <aspectTerms>
      <aspectTerm term="single room" polarity="neutral" from="15" to="26"/>
      <aspectTerm term="penalty charge" polarity="negative" from="50" to="64"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="251">
    <text>We wasted half the holiday just getting to and from the centre.</text>
    <aspectTerms>
      <aspectTerm term="centre" polarity="negative" from="56" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="252">
    <text>Unbeatable value in the loveliest quarter of the city.</text>
    <aspectTerms>
      <aspectTerm term="value" polarity="positive" from="11" to="16"/>
      <aspectTerm term="quarter" polarity="positive" from="34" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="253">
    <text>Housekeeping comes every second day, usually some time before noon.</text>
    <aspectTerms>
      <aspectTerm term="Housekeeping" polarity="neutral" from="0" to="12"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="254">
    <text>The shower offers two settings, scalding and glacial, and picks for you.</text>
    <aspectTerms>
      <aspectTerm term="shower" polarity="negative" from="4" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="255">
    <text>The wifi dropped so often that I ended up working from a launderette.</text>
    <aspectTerms>
      <aspectTerm term="wifi" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="256">
    <text>Tokens for the laundry come from the machine beside the stairs.</text>
    <aspectTerms>
      <aspectTerm term="laundry" polarity="neutral" from="15" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="257">
    <text>I was in the shower when my sister rang about the wedding.</text>
    <aspectTerms>
      <aspectTerm term="shower" polarity="neutral" from="13" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="258">
    <text>Ten out of ten for both the bed and the breakfast.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="positive" from="28" to="31"/>
      <aspectTerm term="breakfast" polarity="positive" from="40" to="49"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="259">
    <text>Our host forgot we were coming and left us outside for two hours.</text>
    <aspectTerms>
      <aspectTerm term="host" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="260">
    <text>Nobody warned us that the street turns into one long drunken party.</text>
    <aspectTerms>
      <aspectTerm term="street" polarity="negative" from="26" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="261">
    <text>Our room was in the annexe, on the side nearest the river.</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="neutral" from="4" to="8"/>
      <aspectTerm term="river" polarity="neutral" from="52" to="57"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="262">
    <text>The staff seemed to regard guests as an interruption to their day.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="negative" from="4" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="263">
    <text>I didn't use the pool, but the location suited me perfectly.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="neutral" from="17" to="21"/>
      <aspectTerm term="location" polarity="positive" from="31" to="39"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="264">
    <text>The price includes a breakfast that would put most restaurants to shame.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="neutral" from="4" to="9"/>
      <aspectTerm term="breakfast" polarity="positive" from="21" to="30"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="265">
    <text>Black mould was creeping across the ceiling of the bathroom.</text>
    <aspectTerms>
      <aspectTerm term="bathroom" polarity="negative" from="51" to="59"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="266">
    <text>The manager kindly stayed late to print a copy of my invoice.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="positive" from="4" to="11"/>
      <aspectTerm term="invoice" polarity="neutral" from="53" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="267">
    <text>The food was dismal and the prices added insult to injury.</text>
    <aspectTerms>
      <aspectTerm term="food" polarity="negative" from="4" to="8"/>
      <aspectTerm term="prices" polarity="negative" from="28" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="268">
    <text>I've heard there is a discount for members, though I didn't ask.</text>
    <aspectTerms>
      <aspectTerm term="discount" polarity="neutral" from="22" to="30"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="269">
    <text>After a soaking on the fells, the drying room was a godsend.</text>
    <aspectTerms>
      <aspectTerm term="drying room" polarity="positive" from="34" to="45"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="270">
    <text>From the station, turn left and take the second lane on the right.</text>
    <aspectTerms>
      <aspectTerm term="station" polarity="neutral" from="9" to="16"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="271">
    <text>Ask the receptionist for a token if you need the car park.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="neutral" from="8" to="20"/>
      <aspectTerm term="car park" polarity="neutral" from="49" to="57"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="272">
    <text>Our tour group assembled in the lobby at a quarter to eight.</text>
    <aspectTerms>
      <aspectTerm term="lobby" polarity="neutral" from="32" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="273">
    <text>My teenagers loved the games room and hated their creaky bunks.</text>
    <aspectTerms>
      <aspectTerm term="games room" polarity="positive" from="23" to="33"/>
      <aspectTerm term="bunks" polarity="negative" from="57" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="274">
    <text>The waiter rolled his eyes when I asked for more toast.</text>
    <aspectTerms>
      <aspectTerm term="waiter" polarity="negative" from="4" to="10"/>
      <aspectTerm term="toast" polarity="neutral" from="49" to="54"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="275">
    <text>The pool was green, and you couldn't see the bottom.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="276">
    <text>I packed my trainers but never got as far as the gym.</text>
    <aspectTerms>
      <aspectTerm term="gym" polarity="neutral" from="49" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="277">
    <text>Next time we may book the suite, as my parents are coming too.</text>
    <aspectTerms>
      <aspectTerm term="suite" polarity="neutral" from="26" to="31"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="278">
    <text>Calling that windowless cupboard a suite takes some nerve.</text>
    <aspectTerms>
      <aspectTerm term="suite" polarity="negative" from="35" to="40"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="279">
    <text>After dinner we sank into a gloriously soft bed.</text>
    <aspectTerms>
      <aspectTerm term="dinner" polarity="neutral" from="6" to="12"/>
      <aspectTerm term="bed" polarity="positive" from="44" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="280">
    <text>Just beyond the car park begins some truly spectacular countryside.</text>
    <aspectTerms>
      <aspectTerm term="car park" polarity="neutral" from="16" to="24"/>
      <aspectTerm term="countryside" polarity="positive" from="55" to="66"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="281">
    <text>According to another guest, the bathrooms are being retiled in November.</text>
    <aspectTerms>
      <aspectTerm term="bathrooms" polarity="neutral" from="32" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="282">
    <text>Being so handy for the old town made the whole weekend effortless.</text>
    <aspectTerms>
      <aspectTerm term="old town" polarity="positive" from="23" to="31"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="283">
    <text>We settled the bill with the night manager and left at dawn.</text>
    <aspectTerms>
      <aspectTerm term="bill" polarity="neutral" from="15" to="19"/>
      <aspectTerm term="night manager" polarity="neutral" from="29" to="42"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="284">
    <text>Over coffee, we spread out the map and planned the next stage.</text>
    <aspectTerms>
      <aspectTerm term="coffee" polarity="neutral" from="5" to="11"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="285">
    <text>We spent every evening on our lovely little balcony, watching the swifts.</text>
    <aspectTerms>
      <aspectTerm term="balcony" polarity="positive" from="44" to="51"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="286">
    <text>I could feel every single spring in the mattress.</text>
    <aspectTerms>
      <aspectTerm term="mattress" polarity="negative" from="40" to="48"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="287">
    <text>Such a fair tariff that I can excuse the dishwater tea.</text>
    <aspectTerms>
      <aspectTerm term="tariff" polarity="positive" from="12" to="18"/>
      <aspectTerm term="tea" polarity="negative" from="51" to="54"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="288">
    <text>As a coeliac, I was thrilled to get bread that tasted like the real thing.</text>
    <aspectTerms>
      <aspectTerm term="bread" polarity="positive" from="36" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="289">
    <text>The owners live in the cottage at the end of the drive.</text>
    <aspectTerms>
      <aspectTerm term="owners" polarity="neutral" from="4" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="290">
    <text>Six weeks later, I am still chasing my deposit.</text>
    <aspectTerms>
      <aspectTerm term="deposit" polarity="negative" from="39" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="291">
    <text>Friendly staff and glorious home cooking keep us coming back each spring.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="positive" from="9" to="14"/>
      <aspectTerm term="cooking" polarity="positive" from="33" to="40"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="292">
    <text>Having the station so close saved us an hour every day.</text>
    <aspectTerms>
      <aspectTerm term="station" polarity="positive" from="11" to="18"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="293">
    <text>There was somebody else's hair on the sheets when we arrived.</text>
    <aspectTerms>
      <aspectTerm term="sheets" polarity="negative" from="38" to="44"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="294">
    <text>We had hoped to sit out in the garden, but it was knee-deep in nettles and rubble.</text>
    <aspectTerms>
      <aspectTerm term="garden" polarity="negative" from="31" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="295">
    <text>Save your money, because this place isn't worth half of it.</text>
    <aspectTerms>
      <aspectTerm term="money" polarity="negative" from="10" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="296">
    <text>The eggs had been sitting under a lamp so long they bounced.</text>
    <aspectTerms>
      <aspectTerm term="eggs" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="297">
    <text>With the lift broken all week, Dad struggled up five flights.</text>
    <aspectTerms>
      <aspectTerm term="lift" polarity="negative" from="9" to="13"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="298">
    <text>The concierge sent us to the wrong terminal and never apologised.</text>
    <aspectTerms>
      <aspectTerm term="concierge" polarity="negative" from="4" to="13"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="299">
    <text>On Fridays the buffet moves outside to the courtyard.</text>
    <aspectTerms>
      <aspectTerm term="buffet" polarity="neutral" from="15" to="21"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="300">
    <text>Each bedroom is named after a different river in the county.</text>
    <aspectTerms>
      <aspectTerm term="bedroom" polarity="neutral" from="5" to="12"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
</sentences>
