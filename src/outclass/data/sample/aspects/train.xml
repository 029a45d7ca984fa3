<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written and model-labelled hotel review sentences: a demonstration, not evidence. -->
<sentences>
  <sentence id="1">
    <text>Three calls to housekeeping, three promises, and still nobody came.</text>
    <aspectTerms>
      <aspectTerm term="housekeeping" polarity="negative" from="15" to="27"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="2">
    <text>Come for the marvellous seafood and try to overlook the shabby lounge.</text>
    <aspectTerms>
      <aspectTerm term="seafood" polarity="positive" from="24" to="31"/>
      <aspectTerm term="lounge" polarity="negative" from="63" to="69"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="3">
    <text>Roll out of the door and the beach is right there, which is bliss.</text>
    <aspectTerms>
      <aspectTerm term="beach" polarity="positive" from="29" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="4">
    <text>A generous discount meant we could afford to stay the whole week.</text>
    <aspectTerms>
      <aspectTerm term="discount" polarity="positive" from="11" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="5">
    <text>I gather a new manager is taking over after the summer.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="neutral" from="15" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="6">
    <text>The rate covers use of the gym, where nothing actually works.</text>
    <aspectTerms>
      <aspectTerm term="rate" polarity="neutral" from="4" to="8"/>
      <aspectTerm term="gym" polarity="negative" from="27" to="30"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="7">
    <text>Our room smelled of damp towels and old cigarettes.</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="8">
    <text>An immaculate room at a price that left plenty for souvenirs.</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="positive" from="14" to="18"/>
      <aspectTerm term="price" polarity="positive" from="24" to="29"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="9">
    <text>The receptionist never once looked up from her phone.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="negative" from="4" to="16"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="10">
    <text>The housekeeper tucked my daughter's teddy in each day, which delighted her.</text>
    <aspectTerms>
      <aspectTerm term="housekeeper" polarity="positive" from="4" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="11">
    <text>The menu is printed in Portuguese, with English on the back.</text>
    <aspectTerms>
      <aspectTerm term="menu" polarity="neutral" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="12">
    <text>I carried the inedible omelette back and showed it to the cook.</text>
    <aspectTerms>
      <aspectTerm term="omelette" polarity="negative" from="23" to="31"/>
      <aspectTerm term="cook" polarity="neutral" from="58" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="13">
    <text>Arrogant management spoils what is otherwise a magical spot.</text>
    <aspectTerms>
      <aspectTerm term="management" polarity="negative" from="9" to="19"/>
      <aspectTerm term="spot" polarity="positive" from="55" to="59"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="14">
    <text>The air conditioning rattled all night like a tin of nails.</text>
    <aspectTerms>
      <aspectTerm term="air conditioning" polarity="negative" from="4" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="15">
    <text>A friend says the owners run a second place near the cathedral.</text>
    <aspectTerms>
      <aspectTerm term="owners" polarity="neutral" from="18" to="24"/>
      <aspectTerm term="cathedral" polarity="neutral" from="53" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="16">
    <text>Delicious breakfast, shame about the surly waitress who served it.</text>
    <aspectTerms>
      <aspectTerm term="breakfast" polarity="positive" from="10" to="19"/>
      <aspectTerm term="waitress" polarity="negative" from="43" to="51"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="17">
    <text>The hot tub was lukewarm and had a greasy film on top.</text>
    <aspectTerms>
      <aspectTerm term="hot tub" polarity="negative" from="4" to="11"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="18">
    <text>Our suite was in the same wing as the magnificent library.</text>
    <aspectTerms>
      <aspectTerm term="suite" polarity="neutral" from="4" to="9"/>
      <aspectTerm term="library" polarity="positive" from="50" to="57"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="19">
    <text>I rang reception at midnight because the toilet was overflowing.</text>
    <aspectTerms>
      <aspectTerm term="reception" polarity="neutral" from="7" to="16"/>
      <aspectTerm term="toilet" polarity="negative" from="41" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="20">
    <text>Do yourself a favour and have dinner anywhere but here.</text>
    <aspectTerms>
      <aspectTerm term="dinner" polarity="negative" from="30" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="21">
    <text>The village holds its market on the first Thursday of the month.</text>
    <aspectTerms>
      <aspectTerm term="village" polarity="neutral" from="4" to="11"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="22">
    <text>Follow the coast road until you see the hotel's tennis court.</text>
    <aspectTerms>
      <aspectTerm term="coast road" polarity="neutral" from="11" to="21"/>
      <aspectTerm term="tennis court" polarity="neutral" from="48" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="23">
    <text>Whatever the price, nobody should be handed stained towels.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="neutral" from="13" to="18"/>
      <aspectTerm term="towels" polarity="negative" from="52" to="58"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="24">
    <text>The room was tiny, but with a location like this, who cares?</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="negative" from="4" to="8"/>
      <aspectTerm term="location" polarity="positive" from="30" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="25">
    <text>For a double room in August, the price was remarkably reasonable.</text>
    <aspectTerms>
      <aspectTerm term="double room" polarity="neutral" from="6" to="17"/>
      <aspectTerm term="price" polarity="positive" from="33" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="26">
    <text>Thanks to the thick curtains, even the baby slept until nine.</text>
    <aspectTerms>
      <aspectTerm term="curtains" polarity="positive" from="20" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="27">
    <text>Rusty swings and broken glass make the playground a real hazard.</text>
    <aspectTerms>
      <aspectTerm term="playground" polarity="negative" from="39" to="49"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="28">
    <text>Breakfast runs from seven until ten, or eleven on Sundays.</text>
    <aspectTerms>
      <aspectTerm term="Breakfast" polarity="neutral" from="0" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="29">
    <text>The gym is first-rate, unlike the clueless front desk team.</text>
    <aspectTerms>
      <aspectTerm term="gym" polarity="positive" from="4" to="7"/>
      <aspectTerm term="front desk team" polarity="negative" from="43" to="58"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="30">
    <text>While the garden is lovingly kept, the rooms are falling apart.</text>
    <aspectTerms>
      <aspectTerm term="garden" polarity="positive" from="10" to="16"/>
      <aspectTerm term="rooms" polarity="negative" from="39" to="44"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="31">
    <text>I slept beautifully in that bed, then broke a filling on the stale bread.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="positive" from="28" to="31"/>
      <aspectTerm term="bread" polarity="negative" from="67" to="72"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="32">
    <text>I resented the cleaning fee, however lovely the apartment was.</text>
    <aspectTerms>
      <aspectTerm term="cleaning fee" polarity="negative" from="15" to="27"/>
      <aspectTerm term="apartment" polarity="positive" from="48" to="57"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="33">
    <text>We got a fantastic deal by ringing them a few days ahead.</text>
    <aspectTerms>
      <aspectTerm term="deal" polarity="positive" from="19" to="23"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="34">
    <text>Do the rates change during the school holidays?</text>
    <aspectTerms>
      <aspectTerm term="rates" polarity="neutral" from="7" to="12"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="35">
    <text>Wonderfully close to the slopes, but the ski store is cramped and unlocked.</text>
    <aspectTerms>
      <aspectTerm term="slopes" polarity="positive" from="25" to="31"/>
      <aspectTerm term="ski store" polarity="negative" from="41" to="50"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="36">
    <text>The clerk was downright hostile when I requested a copy of the bill.</text>
    <aspectTerms>
      <aspectTerm term="clerk" polarity="negative" from="4" to="9"/>
      <aspectTerm term="bill" polarity="neutral" from="63" to="67"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="37">
    <text>Yes, the area is run-down, but you won't eat a better curry anywhere.</text>
    <aspectTerms>
      <aspectTerm term="area" polarity="negative" from="9" to="13"/>
      <aspectTerm term="curry" polarity="positive" from="54" to="59"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="38">
    <text>They serve excellent cocktails on the terrace from six onwards.</text>
    <aspectTerms>
      <aspectTerm term="cocktails" polarity="positive" from="21" to="30"/>
      <aspectTerm term="terrace" polarity="neutral" from="38" to="45"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="39">
    <text>Our hosts treated us like old friends from the moment we knocked.</text>
    <aspectTerms>
      <aspectTerm term="hosts" polarity="positive" from="4" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="40">
    <text>Our host was a gem, which softened the blow of the grim neighbourhood.</text>
    <aspectTerms>
      <aspectTerm term="host" polarity="positive" from="4" to="8"/>
      <aspectTerm term="neighbourhood" polarity="negative" from="56" to="69"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="41">
    <text>Without a car, you are completely stranded in this spot.</text>
    <aspectTerms>
      <aspectTerm term="spot" polarity="negative" from="51" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="42">
    <text>After a swim in the pool, I returned to a blocked, smelly sink.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="neutral" from="20" to="24"/>
      <aspectTerm term="sink" polarity="negative" from="58" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="43">
    <text>I can't remember the cost, only how blissfully quiet the bedroom was.</text>
    <aspectTerms>
      <aspectTerm term="cost" polarity="neutral" from="21" to="25"/>
      <aspectTerm term="bedroom" polarity="positive" from="57" to="64"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="44">
    <text>Our window faced west over a wonderfully tranquil square.</text>
    <aspectTerms>
      <aspectTerm term="window" polarity="neutral" from="4" to="10"/>
      <aspectTerm term="square" polarity="positive" from="50" to="56"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="45">
    <text>Slide your key card into the slot to start the air conditioning.</text>
    <aspectTerms>
      <aspectTerm term="air conditioning" polarity="neutral" from="47" to="63"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="46">
    <text>Secure, well-lit parking took all the worry out of bringing the motorbike.</text>
    <aspectTerms>
      <aspectTerm term="parking" polarity="positive" from="17" to="24"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="47">
    <text>The washing machine swallowed my coins and then shredded a shirt.</text>
    <aspectTerms>
      <aspectTerm term="washing machine" polarity="negative" from="4" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="48">
    <text>What a joy to stand under that shower after twelve miles of hiking!</text>
    <aspectTerms>
      <aspectTerm term="shower" polarity="positive" from="31" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="49">
    <text>Still dreaming about the fish stew they served on our last evening.</text>
    <aspectTerms>
      <aspectTerm term="fish stew" polarity="positive" from="25" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="50">
    <text>I came out of the spa more relaxed than I've been all year.</text>
    <aspectTerms>
      <aspectTerm term="spa" polarity="positive" from="18" to="21"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="51">
    <text>The owner drove twenty miles to return the passport I had left behind.</text>
    <aspectTerms>
      <aspectTerm term="owner" polarity="positive" from="4" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="52">
    <text>Our driver sulked and texted all the way to the airport.</text>
    <aspectTerms>
      <aspectTerm term="driver" polarity="negative" from="4" to="10"/>
      <aspectTerm term="airport" polarity="neutral" from="48" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="53">
    <text>My employer settled the bill, so I never saw the total.</text>
    <aspectTerms>
      <aspectTerm term="bill" polarity="neutral" from="24" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="54">
    <text>You won't find a lower rate anywhere in the district.</text>
    <aspectTerms>
      <aspectTerm term="rate" polarity="positive" from="23" to="27"/>
      <aspectTerm term="district" polarity="neutral" from="44" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="55">
    <text>Walking back from the beach, we dreaded another night on that sofa bed.</text>
    <aspectTerms>
      <aspectTerm term="beach" polarity="neutral" from="22" to="27"/>
      <aspectTerm term="sofa bed" polarity="negative" from="62" to="70"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="56">
    <text>Our shower barely dribbled, yet the owner was impossible to dislike.</text>
    <aspectTerms>
      <aspectTerm term="shower" polarity="negative" from="4" to="10"/>
      <aspectTerm term="owner" polarity="positive" from="36" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="57">
    <text>Stuck in a dreary suburb with broken wifi, I counted the hours.</text>
    <aspectTerms>
      <aspectTerm term="suburb" polarity="negative" from="18" to="24"/>
      <aspectTerm term="wifi" polarity="negative" from="37" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="58">
    <text>After one walk across the carpet, my white socks were grey.</text>
    <aspectTerms>
      <aspectTerm term="carpet" polarity="negative" from="26" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="59">
    <text>I had to sit down when I saw the bill.</text>
    <aspectTerms>
      <aspectTerm term="bill" polarity="negative" from="33" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="60">
    <text>Does the price include breakfast, or is that booked separately?</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="neutral" from="9" to="14"/>
      <aspectTerm term="breakfast" polarity="neutral" from="23" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="61">
    <text>I wish I could say the bed was comfortable, but my back disagrees.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="negative" from="23" to="26"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="62">
    <text>Vinegary wine is part of the half-board tariff, unfortunately.</text>
    <aspectTerms>
      <aspectTerm term="wine" polarity="negative" from="9" to="13"/>
      <aspectTerm term="tariff" polarity="neutral" from="40" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="63">
    <text>Lorries thunder down the main road outside from four in the morning.</text>
    <aspectTerms>
      <aspectTerm term="main road" polarity="negative" from="25" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="64">
    <text>The shuttle to the town centre was late every single time.</text>
    <aspectTerms>
      <aspectTerm term="shuttle" polarity="negative" from="4" to="11"/>
      <aspectTerm term="town centre" polarity="neutral" from="19" to="30"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="65">
    <text>I begged for the recipe for that glorious lemon cake.</text>
    <aspectTerms>
      <aspectTerm term="lemon cake" polarity="positive" from="42" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="66">
    <text>Such a charming street, full of bookshops and free of traffic.</text>
    <aspectTerms>
      <aspectTerm term="street" polarity="positive" from="16" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="67">
    <text>The manager apologised so graciously that I almost forgave the burnt lasagne.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="positive" from="4" to="11"/>
      <aspectTerm term="lasagne" polarity="negative" from="69" to="76"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="68">
    <text>The wifi is too feeble to reach any of the upstairs bedrooms.</text>
    <aspectTerms>
      <aspectTerm term="wifi" polarity="negative" from="4" to="8"/>
      <aspectTerm term="bedrooms" polarity="neutral" from="52" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="69">
    <text>By half past eight the buffet was down to crumbs and one bruised apple.</text>
    <aspectTerms>
      <aspectTerm term="buffet" polarity="negative" from="23" to="29"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="70">
    <text>The waiter asked whether we were with the conference group.</text>
    <aspectTerms>
      <aspectTerm term="waiter" polarity="neutral" from="4" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="71">
    <text>My chicken arrived raw in the middle, twice in a row.</text>
    <aspectTerms>
      <aspectTerm term="chicken" polarity="negative" from="3" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="72">
    <text>Five-star prices for what is, frankly, a youth hostel with carpets.</text>
    <aspectTerms>
      <aspectTerm term="prices" polarity="negative" from="10" to="16"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="73">
    <text>Painfully slow service, even though only two tables were occupied.</text>
    <aspectTerms>
      <aspectTerm term="service" polarity="negative" from="15" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="74">
    <text>Finally, a hotel gym with proper weights and machines that work!</text>
    <aspectTerms>
      <aspectTerm term="gym" polarity="positive" from="17" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="75">
    <text>Smooth, gentle ramps everywhere let me get around in my wheelchair unaided.</text>
    <aspectTerms>
      <aspectTerm term="ramps" polarity="positive" from="15" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="76">
    <text>The lift kept jamming, so the kind porter carried everything upstairs.</text>
    <aspectTerms>
      <aspectTerm term="lift" polarity="negative" from="4" to="8"/>
      <aspectTerm term="porter" polarity="positive" from="35" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="77">
    <text>Our fussy six-year-old asked for a third helping of the pancakes.</text>
    <aspectTerms>
      <aspectTerm term="pancakes" polarity="positive" from="56" to="64"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="78">
    <text>The coffee was strong, fresh and better than any I found in town.</text>
    <aspectTerms>
      <aspectTerm term="coffee" polarity="positive" from="4" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="79">
    <text>The cost has shot up since last year with nothing to show for it.</text>
    <aspectTerms>
      <aspectTerm term="cost" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="80">
    <text>All the petty little charges left us feeling thoroughly fleeced.</text>
    <aspectTerms>
      <aspectTerm term="charges" polarity="negative" from="21" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="81">
    <text>Apparently a smile is too much to ask of the waiters.</text>
    <aspectTerms>
      <aspectTerm term="waiters" polarity="negative" from="45" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="82">
    <text>Soggy, cold sandwiches were handed out in the conference hall at noon.</text>
    <aspectTerms>
      <aspectTerm term="sandwiches" polarity="negative" from="12" to="22"/>
      <aspectTerm term="conference hall" polarity="neutral" from="46" to="61"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="83">
    <text>I'll email the concierge once we know our arrival time.</text>
    <aspectTerms>
      <aspectTerm term="concierge" polarity="neutral" from="15" to="24"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="84">
    <text>We fell in love with the village and its crooked little lanes.</text>
    <aspectTerms>
      <aspectTerm term="village" polarity="positive" from="25" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="85">
    <text>It's a bleak neighbourhood of warehouses, scrapyards and overflowing bins.</text>
    <aspectTerms>
      <aspectTerm term="neighbourhood" polarity="negative" from="13" to="26"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="86">
    <text>When our flight was cancelled, the receptionist calmly sorted out everything.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="positive" from="35" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="87">
    <text>Not a scrap of the slow-roasted lamb went back to the kitchen.</text>
    <aspectTerms>
      <aspectTerm term="lamb" polarity="positive" from="32" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="88">
    <text>Their winter rates are a steal, so go in January.</text>
    <aspectTerms>
      <aspectTerm term="rates" polarity="positive" from="13" to="18"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="89">
    <text>Do not leave without trying the homemade marmalade, which is wonderful.</text>
    <aspectTerms>
      <aspectTerm term="marmalade" polarity="positive" from="41" to="50"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="90">
    <text>Crisp, cool sheets that smelled as if they had dried in the sun.</text>
    <aspectTerms>
      <aspectTerm term="sheets" polarity="positive" from="12" to="18"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="91">
    <text>The waitress patiently translated every line of the menu for us.</text>
    <aspectTerms>
      <aspectTerm term="waitress" polarity="positive" from="4" to="12"/>
      <aspectTerm term="menu" polarity="neutral" from="52" to="56"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="92">
    <text>A deposit of one night is taken when you reserve.</text>
    <aspectTerms>
      <aspectTerm term="deposit" polarity="neutral" from="2" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="93">
    <text>The fee for using the garage is nothing short of extortion.</text>
    <aspectTerms>
      <aspectTerm term="fee" polarity="negative" from="4" to="7"/>
      <aspectTerm term="garage" polarity="neutral" from="22" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="94">
    <text>I asked the manager about the bill, which was wildly inflated.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="neutral" from="12" to="19"/>
      <aspectTerm term="bill" polarity="negative" from="30" to="34"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="95">
    <text>The owner laughed in my face when I disputed the bogus charges.</text>
    <aspectTerms>
      <aspectTerm term="owner" polarity="negative" from="4" to="9"/>
      <aspectTerm term="charges" polarity="negative" from="55" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="96">
    <text>Neither the freezing pool nor the musty chalet resembled the photographs.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="negative" from="21" to="25"/>
      <aspectTerm term="chalet" polarity="negative" from="40" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="97">
    <text>We put our bags in the luggage store and went to meet friends.</text>
    <aspectTerms>
      <aspectTerm term="luggage store" polarity="neutral" from="23" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="98">
    <text>The pool opens in May and closes at the end of September.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="neutral" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="99">
    <text>We slept in our coats because the radiator never got warm.</text>
    <aspectTerms>
      <aspectTerm term="radiator" polarity="negative" from="34" to="42"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="100">
    <text>Sunset from the roof terrace was the highlight of our honeymoon.</text>
    <aspectTerms>
      <aspectTerm term="roof terrace" polarity="positive" from="16" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="101">
    <text>There are two entrances, one on each side of the street.</text>
    <aspectTerms>
      <aspectTerm term="street" polarity="neutral" from="49" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="102">
    <text>A huge thank you to the night porter who found us a doctor.</text>
    <aspectTerms>
      <aspectTerm term="night porter" polarity="positive" from="24" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="103">
    <text>Stunning setting, although the rates made my eyes water.</text>
    <aspectTerms>
      <aspectTerm term="setting" polarity="positive" from="9" to="16"/>
      <aspectTerm term="rates" polarity="negative" from="31" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="104">
    <text>We told the owner that her rates were an absolute bargain.</text>
    <aspectTerms>
      <aspectTerm term="owner" polarity="neutral" from="12" to="17"/>
      <aspectTerm term="rates" polarity="positive" from="27" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="105">
    <text>The soup tasted of salt and not much else.</text>
    <aspectTerms>
      <aspectTerm term="soup" polarity="negative" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="106">
    <text>Which bus goes from the hotel to the old town?</text>
    <aspectTerms>
      <aspectTerm term="old town" polarity="neutral" from="37" to="45"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="107">
    <text>Breakfast was a sad affair of limp toast and watery juice.</text>
    <aspectTerms>
      <aspectTerm term="Breakfast" polarity="negative" from="0" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="108">
    <text>My husband has already ordered the same pillows for our house.</text>
    <aspectTerms>
      <aspectTerm term="pillows" polarity="positive" from="40" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="109">
    <text>The location is hopeless unless you enjoy walking along a dual carriageway.</text>
    <aspectTerms>
      <aspectTerm term="location" polarity="negative" from="4" to="12"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="110">
    <text>The city centre lies to the east, across the river.</text>
    <aspectTerms>
      <aspectTerm term="city centre" polarity="neutral" from="4" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="111">
    <text>Take the stairs to the top for the cosiest bedrooms in the house.</text>
    <aspectTerms>
      <aspectTerm term="stairs" polarity="neutral" from="9" to="15"/>
      <aspectTerm term="bedrooms" polarity="positive" from="43" to="51"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="112">
    <text>The walled garden is a gorgeous place to lose an afternoon.</text>
    <aspectTerms>
      <aspectTerm term="garden" polarity="positive" from="11" to="17"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="113">
    <text>Best money we spent on the entire trip, no question.</text>
    <aspectTerms>
      <aspectTerm term="money" polarity="positive" from="5" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="114">
    <text>Our host has lived for decades on this filthy, deafening road.</text>
    <aspectTerms>
      <aspectTerm term="host" polarity="neutral" from="4" to="8"/>
      <aspectTerm term="road" polarity="negative" from="57" to="61"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="115">
    <text>The attic suite had space for four of us and all our clutter.</text>
    <aspectTerms>
      <aspectTerm term="suite" polarity="positive" from="10" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="116">
    <text>Between the idyllic location and the heated pool, nobody wanted to go home.</text>
    <aspectTerms>
      <aspectTerm term="location" polarity="positive" from="20" to="28"/>
      <aspectTerm term="pool" polarity="positive" from="44" to="48"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="117">
    <text>At this price, I honestly don't know how they make a profit.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="positive" from="8" to="13"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="118">
    <text>Vegetarians will go hungry, as the menu has nothing for them.</text>
    <aspectTerms>
      <aspectTerm term="menu" polarity="negative" from="35" to="39"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="119">
    <text>Somehow the concierge got us two seats for a sold-out concert.</text>
    <aspectTerms>
      <aspectTerm term="concierge" polarity="positive" from="12" to="21"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="120">
    <text>We adored the pool and dreaded the greasy meals.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="positive" from="14" to="18"/>
      <aspectTerm term="meals" polarity="negative" from="42" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="121">
    <text>Our thoughtful host met us at the station with an umbrella.</text>
    <aspectTerms>
      <aspectTerm term="host" polarity="positive" from="15" to="19"/>
      <aspectTerm term="station" polarity="neutral" from="34" to="41"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="122">
    <text>Every chair in the gloomy lounge was either stained or torn.</text>
    <aspectTerms>
      <aspectTerm term="lounge" polarity="negative" from="26" to="32"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="123">
    <text>A cleaner was starting her shift as we loaded the car.</text>
    <aspectTerms>
      <aspectTerm term="cleaner" polarity="neutral" from="2" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="124">
    <text>After dark, the area felt so unsafe that we stayed indoors.</text>
    <aspectTerms>
      <aspectTerm term="area" polarity="negative" from="16" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="125">
    <text>Excellent value for a family trying to keep a holiday affordable.</text>
    <aspectTerms>
      <aspectTerm term="value" polarity="positive" from="10" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="126">
    <text>Whatever they pay that cheerful young waiter, he deserves double.</text>
    <aspectTerms>
      <aspectTerm term="waiter" polarity="positive" from="38" to="44"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="127">
    <text>I think I left my reading glasses under the pillow.</text>
    <aspectTerms>
      <aspectTerm term="pillow" polarity="neutral" from="44" to="50"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="128">
    <text>Spare blankets are kept on the top shelf, behind the iron.</text>
    <aspectTerms>
      <aspectTerm term="blankets" polarity="neutral" from="6" to="14"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="129">
    <text>Our hostess spoiled us rotten, and her courtyard is a little paradise.</text>
    <aspectTerms>
      <aspectTerm term="hostess" polarity="positive" from="4" to="11"/>
      <aspectTerm term="courtyard" polarity="positive" from="39" to="48"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="130">
    <text>The wifi handled three days of video calls without a hiccup.</text>
    <aspectTerms>
      <aspectTerm term="wifi" polarity="positive" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="131">
    <text>Piping hot, delicious dumplings were sent up to our room at ten.</text>
    <aspectTerms>
      <aspectTerm term="dumplings" polarity="positive" from="22" to="31"/>
      <aspectTerm term="room" polarity="neutral" from="52" to="56"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="132">
    <text>Tea is laid out at four in the conservatory.</text>
    <aspectTerms>
      <aspectTerm term="Tea" polarity="neutral" from="0" to="3"/>
      <aspectTerm term="conservatory" polarity="neutral" from="31" to="43"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="133">
    <text>The setting, between the lake and the pines, took my breath away.</text>
    <aspectTerms>
      <aspectTerm term="setting" polarity="positive" from="4" to="11"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="134">
    <text>Perfect position on the quay, let down by bland, reheated food.</text>
    <aspectTerms>
      <aspectTerm term="position" polarity="positive" from="8" to="16"/>
      <aspectTerm term="food" polarity="negative" from="58" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="135">
    <text>Does anyone know whether the twin beds can be pushed together?</text>
    <aspectTerms>
      <aspectTerm term="beds" polarity="neutral" from="34" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="136">
    <text>My elderly mother was left in tears by the desk clerk.</text>
    <aspectTerms>
      <aspectTerm term="desk clerk" polarity="negative" from="43" to="53"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="137">
    <text>Even during the heatwave, the air conditioning kept us cool without a sound.</text>
    <aspectTerms>
      <aspectTerm term="air conditioning" polarity="positive" from="30" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="138">
    <text>A barman swore at my son for running through the lobby.</text>
    <aspectTerms>
      <aspectTerm term="barman" polarity="negative" from="2" to="8"/>
      <aspectTerm term="lobby" polarity="neutral" from="49" to="54"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="139">
    <text>I would gladly have paid twice the nightly rate.</text>
    <aspectTerms>
      <aspectTerm term="nightly rate" polarity="positive" from="35" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="140">
    <text>Payment can be made by card, cash or bank transfer.</text>
    <aspectTerms>
      <aspectTerm term="Payment" polarity="neutral" from="0" to="7"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="141">
    <text>We scraped both mirrors getting into the absurdly narrow car park.</text>
    <aspectTerms>
      <aspectTerm term="car park" polarity="negative" from="57" to="65"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="142">
    <text>My sister, who chose the place, says the price was shown in euros when she booked.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="neutral" from="41" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="143">
    <text>Some doubles have a balcony and some don't, depending on the floor.</text>
    <aspectTerms>
      <aspectTerm term="balcony" polarity="neutral" from="20" to="27"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="144">
    <text>I ordered the trout, and my colleague had the same.</text>
    <aspectTerms>
      <aspectTerm term="trout" polarity="neutral" from="14" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="145">
    <text>The price is hard to beat, provided you can live with useless wifi.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="positive" from="4" to="9"/>
      <aspectTerm term="wifi" polarity="negative" from="62" to="66"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="146">
    <text>Ideal position for anyone who has an early ferry to catch.</text>
    <aspectTerms>
      <aspectTerm term="position" polarity="positive" from="6" to="14"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="147">
    <text>Nothing about the food was fresh, whatever the brochure claims.</text>
    <aspectTerms>
      <aspectTerm term="food" polarity="negative" from="18" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="148">
    <text>You could have knocked in a tent peg with those croissants.</text>
    <aspectTerms>
      <aspectTerm term="croissants" polarity="negative" from="48" to="58"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="149">
    <text>Our room was spotless, right down to the corners nobody usually checks.</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="positive" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="150">
    <text>A sparkling bathroom was some consolation after the receptionist snapped at us.</text>
    <aspectTerms>
      <aspectTerm term="bathroom" polarity="positive" from="12" to="20"/>
      <aspectTerm term="receptionist" polarity="negative" from="52" to="64"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="151">
    <text>Our landlord grew up in this valley, and what a beautiful place it is.</text>
    <aspectTerms>
      <aspectTerm term="landlord" polarity="neutral" from="4" to="12"/>
      <aspectTerm term="valley" polarity="positive" from="29" to="35"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="152">
    <text>Low prices drew us in, and the filthy sheets drove us out.</text>
    <aspectTerms>
      <aspectTerm term="prices" polarity="positive" from="4" to="10"/>
      <aspectTerm term="sheets" polarity="negative" from="38" to="44"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="153">
    <text>One wobbly exercise bike in a basement does not make a gym.</text>
    <aspectTerms>
      <aspectTerm term="gym" polarity="negative" from="55" to="58"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="154">
    <text>Everything on the buffet looked fresh and tasted even better.</text>
    <aspectTerms>
      <aspectTerm term="buffet" polarity="positive" from="18" to="24"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="155">
    <text>The price is quoted per person and includes local tax.</text>
    <aspectTerms>
      <aspectTerm term="price" polarity="neutral" from="4" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="156">
    <text>Lightning-fast internet let me upload all my photos before breakfast.</text>
    <aspectTerms>
      <aspectTerm term="internet" polarity="positive" from="15" to="23"/>
      <aspectTerm term="breakfast" polarity="neutral" from="59" to="68"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="157">
    <text>Through the walls we followed our neighbours' entire argument, word for word.</text>
    <aspectTerms>
      <aspectTerm term="walls" polarity="negative" from="12" to="17"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="158">
    <text>I took one sip of the coffee and poured the rest away.</text>
    <aspectTerms>
      <aspectTerm term="coffee" polarity="negative" from="22" to="28"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="159">
    <text>Being this near the airport means the windows shake every six minutes.</text>
    <aspectTerms>
      <aspectTerm term="airport" polarity="negative" from="20" to="27"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="160">
    <text>I travel constantly for work and rarely meet a manager this helpful.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="positive" from="47" to="54"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="161">
    <text>Both of us were ill all night after eating the prawns.</text>
    <aspectTerms>
      <aspectTerm term="prawns" polarity="negative" from="47" to="53"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="162">
    <text>Our landlady happily got up at five to see us off.</text>
    <aspectTerms>
      <aspectTerm term="landlady" polarity="positive" from="4" to="12"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="163">
    <text>Rude staff, a grubby room, and no reason ever to return.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="negative" from="5" to="10"/>
      <aspectTerm term="room" polarity="negative" from="21" to="25"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="164">
    <text>The steam room stank so badly that we left early for supper.</text>
    <aspectTerms>
      <aspectTerm term="steam room" polarity="negative" from="4" to="14"/>
      <aspectTerm term="supper" polarity="neutral" from="53" to="59"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="negative"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="165">
    <text>By the second morning, all the staff greeted our children by name.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="positive" from="31" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="166">
    <text>I'm told this neighbourhood used to be the weavers' quarter.</text>
    <aspectTerms>
      <aspectTerm term="neighbourhood" polarity="neutral" from="14" to="27"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="167">
    <text>Since the village is in Scotland, I expected better than this gluey porridge.</text>
    <aspectTerms>
      <aspectTerm term="village" polarity="neutral" from="10" to="17"/>
      <aspectTerm term="porridge" polarity="negative" from="68" to="76"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="168">
    <text>Poor value compared with everywhere else we stayed on the coast.</text>
    <aspectTerms>
      <aspectTerm term="value" polarity="negative" from="5" to="10"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="169">
    <text>The ceremony took place in the garden, with about forty people attending.</text>
    <aspectTerms>
      <aspectTerm term="garden" polarity="neutral" from="31" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="170">
    <text>We never tried the food, so I can't comment either way.</text>
    <aspectTerms>
      <aspectTerm term="food" polarity="neutral" from="19" to="23"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="171">
    <text>Outrageous prices, though I admit the service was faultless.</text>
    <aspectTerms>
      <aspectTerm term="prices" polarity="negative" from="11" to="17"/>
      <aspectTerm term="service" polarity="positive" from="38" to="45"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="172">
    <text>Is it customary to tip the porter in this country?</text>
    <aspectTerms>
      <aspectTerm term="porter" polarity="neutral" from="27" to="33"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="173">
    <text>Tomorrow we intend to walk to the beach, weather permitting.</text>
    <aspectTerms>
      <aspectTerm term="beach" polarity="neutral" from="34" to="39"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="174">
    <text>We'll probably try the sauna tomorrow, some time before dinner.</text>
    <aspectTerms>
      <aspectTerm term="sauna" polarity="neutral" from="23" to="28"/>
      <aspectTerm term="dinner" polarity="neutral" from="56" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="175">
    <text>We meant to eat out, but dinner here was too good to skip.</text>
    <aspectTerms>
      <aspectTerm term="dinner" polarity="positive" from="25" to="31"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="176">
    <text>The spa is heavenly; the bill afterwards is anything but.</text>
    <aspectTerms>
      <aspectTerm term="spa" polarity="positive" from="4" to="7"/>
      <aspectTerm term="bill" polarity="negative" from="25" to="29"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="177">
    <text>From our balcony we could see just how ugly the surroundings are.</text>
    <aspectTerms>
      <aspectTerm term="balcony" polarity="neutral" from="9" to="16"/>
      <aspectTerm term="surroundings" polarity="negative" from="48" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="178">
    <text>Service was attentive without ever tipping over into fussiness.</text>
    <aspectTerms>
      <aspectTerm term="Service" polarity="positive" from="0" to="7"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="179">
    <text>If you want a packed lunch, tick the box the night before.</text>
    <aspectTerms>
      <aspectTerm term="packed lunch" polarity="neutral" from="14" to="26"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="180">
    <text>We split the cost three ways, as we always do.</text>
    <aspectTerms>
      <aspectTerm term="cost" polarity="neutral" from="13" to="17"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="181">
    <text>For birdwatchers like us, the surroundings are as good as it gets.</text>
    <aspectTerms>
      <aspectTerm term="surroundings" polarity="positive" from="30" to="42"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="182">
    <text>The free bicycles were a brilliant way to reach the village.</text>
    <aspectTerms>
      <aspectTerm term="bicycles" polarity="positive" from="9" to="17"/>
      <aspectTerm term="village" polarity="neutral" from="52" to="59"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="183">
    <text>I can't decide which was worse, the sagging bed or the rancid bacon.</text>
    <aspectTerms>
      <aspectTerm term="bed" polarity="negative" from="44" to="47"/>
      <aspectTerm term="bacon" polarity="negative" from="62" to="67"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="negative"/>
      <aspectCategory category="food" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="184">
    <text>The final bill came to much less than we had feared.</text>
    <aspectTerms>
      <aspectTerm term="bill" polarity="positive" from="10" to="14"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="185">
    <text>When we reported the leak, the manager shrugged and walked off.</text>
    <aspectTerms>
      <aspectTerm term="manager" polarity="negative" from="31" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="186">
    <text>We plan to have dinner there when we pass through in May.</text>
    <aspectTerms>
      <aspectTerm term="dinner" polarity="neutral" from="16" to="22"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="187">
    <text>The receptionist drew a map, which only confirmed how inconvenient the location is.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="neutral" from="4" to="16"/>
      <aspectTerm term="location" polarity="negative" from="71" to="79"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="188">
    <text>Leave your key with the receptionist whenever you go out.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="neutral" from="24" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="189">
    <text>We ordered pizza in rather than brave those menacing streets again.</text>
    <aspectTerms>
      <aspectTerm term="pizza" polarity="neutral" from="11" to="16"/>
      <aspectTerm term="streets" polarity="negative" from="53" to="60"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="190">
    <text>Somebody clearly put real thought into the beautiful new bathroom.</text>
    <aspectTerms>
      <aspectTerm term="bathroom" polarity="positive" from="57" to="65"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="191">
    <text>We checked in by code and didn't meet any staff in person.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="neutral" from="42" to="47"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="192">
    <text>With lunch included, the weekend package rate is terrific value.</text>
    <aspectTerms>
      <aspectTerm term="lunch" polarity="neutral" from="5" to="10"/>
      <aspectTerm term="package rate" polarity="positive" from="33" to="45"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="neutral"/>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="193">
    <text>If you are arriving after ten at night, the caretaker will need to know your train time.</text>
    <aspectTerms>
      <aspectTerm term="caretaker" polarity="neutral" from="44" to="53"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="194">
    <text>I could not find a single thing to fault in the bedroom.</text>
    <aspectTerms>
      <aspectTerm term="bedroom" polarity="positive" from="48" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="195">
    <text>You can recognise the employees by their dark green aprons.</text>
    <aspectTerms>
      <aspectTerm term="employees" polarity="neutral" from="22" to="31"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="196">
    <text>We had to bribe the kids to get them out of the pool.</text>
    <aspectTerms>
      <aspectTerm term="pool" polarity="positive" from="48" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="197">
    <text>The tapas were outstanding, as was the candlelit terrace.</text>
    <aspectTerms>
      <aspectTerm term="tapas" polarity="positive" from="4" to="9"/>
      <aspectTerm term="terrace" polarity="positive" from="49" to="56"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="198">
    <text>Can a camper van be left in the car park overnight?</text>
    <aspectTerms>
      <aspectTerm term="car park" polarity="neutral" from="32" to="40"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="199">
    <text>Whoever the chef may be, that risotto was perfection.</text>
    <aspectTerms>
      <aspectTerm term="chef" polarity="neutral" from="12" to="16"/>
      <aspectTerm term="risotto" polarity="positive" from="30" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="200">
    <text>Our host mentioned that the house was once a post office.</text>
    <aspectTerms>
      <aspectTerm term="host" polarity="neutral" from="4" to="8"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
    </aspectCategories>
  </sentence>
</sentences>
