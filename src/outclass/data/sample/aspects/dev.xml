<?xml version="1.0" encoding="UTF-8"?>
<!-- Model-written and model-labelled hotel review sentences: a demonstration, not evidence. -->
<sentences>
  <sentence id="201">
    <text>It's a tedious trek from the station, though the low rate compensates.</text>
    <aspectTerms>
      <aspectTerm term="station" polarity="negative" from="29" to="36"/>
      <aspectTerm term="rate" polarity="positive" from="53" to="57"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="202">
    <text>It's a peaceful, leafy neighbourhood where I felt safe walking alone.</text>
    <aspectTerms>
      <aspectTerm term="neighbourhood" polarity="positive" from="23" to="36"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="203">
    <text>We came straight from the airport and arrived around four.</text>
    <aspectTerms>
      <aspectTerm term="airport" polarity="neutral" from="26" to="33"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="204">
    <text>You'll find the wifi password on the back of the key wallet.</text>
    <aspectTerms>
      <aspectTerm term="wifi" polarity="neutral" from="16" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="205">
    <text>My wife unpacked while I hung our coats in the wardrobe.</text>
    <aspectTerms>
      <aspectTerm term="wardrobe" polarity="neutral" from="47" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="206">
    <text>The porter took our cases to the suite while we signed in.</text>
    <aspectTerms>
      <aspectTerm term="porter" polarity="neutral" from="4" to="10"/>
      <aspectTerm term="suite" polarity="neutral" from="33" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="207">
    <text>Back from the harbour, we thawed out in the splendid sauna.</text>
    <aspectTerms>
      <aspectTerm term="harbour" polarity="neutral" from="14" to="21"/>
      <aspectTerm term="sauna" polarity="positive" from="53" to="58"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="208">
    <text>Ask for the invoice in your company's name if you need one.</text>
    <aspectTerms>
      <aspectTerm term="invoice" polarity="neutral" from="12" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="209">
    <text>Refreshingly honest pricing, with nothing sneaked in at the end.</text>
    <aspectTerms>
      <aspectTerm term="pricing" polarity="positive" from="20" to="27"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="210">
    <text>I have never been spoken to as rudely as by that porter.</text>
    <aspectTerms>
      <aspectTerm term="porter" polarity="negative" from="49" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="211">
    <text>Superb steak, ruined by an hour of being ignored by the waiter.</text>
    <aspectTerms>
      <aspectTerm term="steak" polarity="positive" from="7" to="12"/>
      <aspectTerm term="waiter" polarity="negative" from="56" to="62"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="staff" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="212">
    <text>Even the sweetest staff can't make up for a mattress full of lumps.</text>
    <aspectTerms>
      <aspectTerm term="staff" polarity="positive" from="18" to="23"/>
      <aspectTerm term="mattress" polarity="negative" from="44" to="52"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="positive"/>
      <aspectCategory category="room" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="213">
    <text>The pastries were divine, but the surcharge for them is daylight robbery.</text>
    <aspectTerms>
      <aspectTerm term="pastries" polarity="positive" from="4" to="12"/>
      <aspectTerm term="surcharge" polarity="negative" from="34" to="43"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="214">
    <text>Guests under sixteen must be accompanied by an adult in the spa.</text>
    <aspectTerms>
      <aspectTerm term="spa" polarity="neutral" from="60" to="63"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="215">
    <text>Dragging suitcases up that brutal hill nearly finished us off.</text>
    <aspectTerms>
      <aspectTerm term="hill" polarity="negative" from="34" to="38"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="216">
    <text>Apparently they are thinking of adding a sauna next year.</text>
    <aspectTerms>
      <aspectTerm term="sauna" polarity="neutral" from="41" to="46"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="217">
    <text>Everything we wanted to see was an easy stroll from this spot.</text>
    <aspectTerms>
      <aspectTerm term="spot" polarity="positive" from="57" to="61"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="218">
    <text>Exorbitant rates for a miserable site next to the sewage works.</text>
    <aspectTerms>
      <aspectTerm term="rates" polarity="negative" from="11" to="16"/>
      <aspectTerm term="site" polarity="negative" from="33" to="37"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="219">
    <text>We were in the area for a cousin's graduation.</text>
    <aspectTerms>
      <aspectTerm term="area" polarity="neutral" from="15" to="19"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="location" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="220">
    <text>Why should solo travellers be punished with such a steep supplement?</text>
    <aspectTerms>
      <aspectTerm term="supplement" polarity="negative" from="57" to="67"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="221">
    <text>Great value, if you don't mind a street that never quietens down.</text>
    <aspectTerms>
      <aspectTerm term="value" polarity="positive" from="6" to="11"/>
      <aspectTerm term="street" polarity="negative" from="33" to="39"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="positive"/>
      <aspectCategory category="location" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="222">
    <text>The tourist tax appears as a separate line on the receipt.</text>
    <aspectTerms>
      <aspectTerm term="tourist tax" polarity="neutral" from="4" to="15"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="223">
    <text>Pros: a huge, bright bedroom; cons: nightmarish parking.</text>
    <aspectTerms>
      <aspectTerm term="bedroom" polarity="positive" from="21" to="28"/>
      <aspectTerm term="parking" polarity="negative" from="48" to="55"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="positive"/>
      <aspectCategory category="facilities" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="224">
    <text>We were given a room on the second floor, facing the courtyard.</text>
    <aspectTerms>
      <aspectTerm term="room" polarity="neutral" from="16" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="225">
    <text>The rate depends on how many beds you need made up.</text>
    <aspectTerms>
      <aspectTerm term="rate" polarity="neutral" from="4" to="8"/>
      <aspectTerm term="beds" polarity="neutral" from="29" to="33"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="neutral"/>
      <aspectCategory category="room" polarity="neutral"/>
    </aspectCategories>
  </sentence>
  <sentence id="226">
    <text>An hour in the sauna and I felt ten years younger.</text>
    <aspectTerms>
      <aspectTerm term="sauna" polarity="positive" from="15" to="20"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="227">
    <text>Breakfast alone is reason enough to book a second night.</text>
    <aspectTerms>
      <aspectTerm term="Breakfast" polarity="positive" from="0" to="9"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="food" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="228">
    <text>The receptionist showed us up to the prettiest room I've ever stayed in.</text>
    <aspectTerms>
      <aspectTerm term="receptionist" polarity="neutral" from="4" to="16"/>
      <aspectTerm term="room" polarity="positive" from="47" to="51"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="staff" polarity="neutral"/>
      <aspectCategory category="room" polarity="positive"/>
    </aspectCategories>
  </sentence>
  <sentence id="229">
    <text>A surprise resort fee appeared at checkout and soured the whole stay.</text>
    <aspectTerms>
      <aspectTerm term="resort fee" polarity="negative" from="11" to="21"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="price" polarity="negative"/>
    </aspectCategories>
  </sentence>
  <sentence id="230">
    <text>Take the lift to the third floor, then follow the signs.</text>
    <aspectTerms>
      <aspectTerm term="lift" polarity="neutral" from="9" to="13"/>
    </aspectTerms>
    <aspectCategories>
      <aspectCategory category="facilities" polarity="neutral"/>
    </aspectCategories>
  </sentence>
</sentences>
