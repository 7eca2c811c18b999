#include "engine/sampling/text/word_lists.hpp"

#include <boost/algorithm/string/split.hpp>
#include <map>

namespace specimen {
namespace {

// clang-format off
constexpr std::pair<std::string_view, std::string_view> namedLists[] = {
    // The first half are women's names and the second men's, to agree with `gender`.
    {"first",
     "Anna,Alice,Amara,Bianca,Carla,Chloe,Clara,Daria,Elena,Emma,Eva,Fatima,Freya,Grace,Hana,Helen,Ida,Ines,Irina,"
     "Isabel,Jana,Julia,Karen,Kate,Laura,Layla,Lena,Lily,Lucia,Maria,Marta,Maya,Mei,Mia,Nadia,Naomi,Nina,Nora,Olga,"
     "Olivia,Paula,Priya,Rachel,Rita,Rosa,Ruth,Sara,Sofia,Tara,Tessa,Vera,Yuki,Zara,Zoe,Adam,Ahmed,Anton,Ben,"
     "Carlos,Chen,Daniel,David,Diego,Elias,Emil,Erik,Felix,Finn,George,Hassan,Henry,Hugo,Ivan,Jack,James,Jonas,"
     "Jorge,Karim,Kenji,Kofi,Lars,Leo,Liam,Luca,Marco,Martin,Mateo,Max,Milan,Nikos,Noah,Oliver,Omar,Oscar,Pablo,"
     "Paul,Peter,Rahul,Robert,Samuel,Simon,Stefan,Thomas,Tariq,Victor,Wei,William,Yusuf"},
    {"gender", "female,male"},
    {"last",
     "Abbott,Adams,Ali,Alvarez,Andersen,Baker,Banerjee,Bauer,Becker,Bell,Bennett,Berg,Bianchi,Brooks,Brown,Campbell,"
     "Carter,Castro,Chang,Clark,Cohen,Collins,Conti,Cooper,Costa,Cruz,Davies,Demir,Diaz,Dubois,Duncan,Edwards,Eriksson,"
     "Evans,Ferrari,Fischer,Flores,Foster,Garcia,Gomez,Graham,Gray,Green,Gupta,Haddad,Hall,Hansen,Harris,Hayes,Hoffmann,"
     "Horvat,Huang,Hughes,Ito,Ivanov,Jansen,Jensen,Johnson,Jones,Kaya,Keller,Kelly,Khan,Kim,Klein,Kovacs,Kowalski,Kumar,"
     "Lambert,Larsen,Laurent,Lee,Lewis,Lindberg,Lopez,Marino,Mensah,Meyer,Miller,Moreau,Morgan,Murphy,Nakamura,Nguyen,"
     "Nielsen,Novak,Okafor,Olsen,Ortiz,Park,Patel,Pereira,Petrov,Popescu,Quinn,Rahman,Reed,Reyes,Ricci,Rossi,Santos,"
     "Sato,Schmidt,Scott,Shah,Silva,Singh,Smith,Suzuki,Tanaka,Taylor,Torres,Turner,Vargas,Vogel,Wagner,Walker,Wang,"
     "Weber,Wilson,Wright,Yang,Yilmaz,Young,Zhang"},
    // No start is the beginning of another, so that each pair gives another word.
    {"stem",
     "Alder,Amber,Ash,Birch,Blue,Bright,Cedar,Clear,Copper,Crown,East,Elm,Ever,Fair,Fern,Fox,Glen,Gold,Green,Haw,Hazel,"
     "High,Iron,King,Lake,Lark,Maple,Mill,North,Oak,Pine,Raven,Red,River,Rose,Silver,South,Stone,Sun,West,Willow,Wind"},
    {"ending",
     "bank,bridge,brook,bury,cliff,court,crest,croft,dale,field,ford,gate,grove,haven,hill,hurst,land,mead,mont,moor,"
     "point,port,ridge,shore,side,ton,vale,view,way,wood"},
    // Two cities follow each other for each country, in the order of `country` and `countrycode`.
    {"city",
     "Sydney,Perth,Vienna,Graz,Brussels,Ghent,Recife,Salvador,Toronto,Vancouver,Prague,Brno,Copenhagen,Aarhus,Helsinki,"
     "Tampere,Paris,Lyon,Berlin,Hamburg,Athens,Patras,Mumbai,Chennai,Dublin,Cork,Rome,Milan,Tokyo,Osaka,Nairobi,Mombasa,"
     "Puebla,Monterrey,Amsterdam,Utrecht,Oslo,Bergen,Warsaw,Gdansk,Lisbon,Porto,Madrid,Valencia,Stockholm,Uppsala,"
     "Zurich,Geneva,London,Leeds,Boston,Denver"},
    {"country",
     "Australia,Austria,Belgium,Brazil,Canada,Czechia,Denmark,Finland,France,Germany,Greece,India,Ireland,Italy,Japan,"
     "Kenya,Mexico,Netherlands,Norway,Poland,Portugal,Spain,Sweden,Switzerland,United Kingdom,United States"},
    {"countrycode", "AU,AT,BE,BR,CA,CZ,DK,FI,FR,DE,GR,IN,IE,IT,JP,KE,MX,NL,NO,PL,PT,ES,SE,CH,GB,US"},
    {"compass", "North,South,East,West,Central,Upper,Lower,New"},
    {"road", "Street,Road,Avenue,Lane,Drive,Way,Square,Close"},
    {"lodging", "Inn,Hotel,Lodge,Resort,Suites,House,Palace,Residence"},
    {"building", "Hall,House,Tower,Building,Centre,Annex"},
    {"school", "School,College,Academy,University,Institute"},
    {"team", "United,Rovers,Tigers,Eagles,Wolves,Rangers,Athletic,Falcons"},
    {"trade",
     "Logistics,Software,Foods,Energy,Media,Consulting,Motors,Textiles,Health,Finance,Robotics,Trading,Engineering,"
     "Travel,Labs,Systems"},
    {"legalform", "Ltd,Inc.,GmbH,Group,LLC,plc"},
    {"department",
     "Sales,Marketing,Finance,Research,Engineering,Support,Legal,Purchasing,Operations,Quality,Design,Logistics,"
     "Accounting,Security,Training,Human Resources"},
    {"job",
     "Engineer,Analyst,Manager,Designer,Accountant,Consultant,Technician,Developer,Assistant,Nurse,Teacher,Architect"},
    {"seniority", "Junior,Senior,Lead,Principal,Trainee"},
    // RFC 2606 reserves these.
    {"domain", "example.com,example.org,example.net,mail.example.com,post.example.org,web.example.net"},
    {"mailbox", "info,office,contact,hello,sales,service"},
    {"quality", "Classic,Compact,Deluxe,Basic,Premium,Portable,Smart,Light,Sturdy,Slim,Modern,Rustic,Eco,Pro"},
    {"material", "Oak,Steel,Cotton,Glass,Leather,Bamboo,Wool,Copper,Ceramic,Linen"},
    {"good",
     "Chair,Desk,Lamp,Kettle,Backpack,Jacket,Bottle,Shelf,Clock,Blanket,Speaker,Mug,Wallet,Basket,Mirror,Stool,Tray,"
     "Vase,Scarf,Pan"},
    {"plan", "Basic,Standard,Comfort,Premium,Express,Family,Weekend,Business"},
    {"service",
     "Breakfast,Parking,Laundry,Cleaning,Delivery,Transfer,Massage,Dinner,Bike Hire,Guided Tour,Repair,Storage,"
     "Consultation,Catering"},
    {"subject",
     "Algebra,Biology,Chemistry,Databases,Economics,Ethics,Geology,History,Law,Linguistics,Logic,Mechanics,Music,"
     "Networks,Optics,Philosophy,Physics,Psychology,Robotics,Sociology,Statistics,Architecture,Genetics,Astronomy"},
    {"approach", "Introduction to,Advanced,Applied,Foundations of,Topics in,Methods of,Modern,Experimental"},
    {"degree", "BSc,MSc,BA,MA"},
    {"state",
     "Idle,Ready,Running,Paused,Waiting,Stopped,Starting,Loading,Saving,Locked,Open,Closed,Failed,Done,Active,Blocked,"
     "Sleeping,Connected,Offline,Retrying"},
    {"doing", "Awaiting,Checking,Sending,Reading,Updating,Preparing,Validating,Closing"},
    {"verb", "Check,Send,Review,Update,Prepare,Approve,Archive,Create,Import,Cancel,Confirm,Print"},
    {"thing",
     "Order,Invoice,Payment,Account,Report,Request,Message,Ticket,Contract,Shipment,Profile,Schedule,Document,Customer,"
     "Booking,Receipt,Offer,Session,Device,Record"},
    {"property", "Id,Name,Date,Type,Status,Count,Total,Code,Owner,Note,Level,Key"},
    {"adjective",
     "Quiet,Bright,Hidden,Golden,Distant,Early,Gentle,Open,Rapid,Silent,Wild,Ancient,Bold,Calm,Clear,Crimson,Endless,"
     "Frozen,Grand,Little,Lost,Lucky,Narrow,Northern,Patient,Proud,Secret,Simple,Steady,Sunny,Swift,Young"},
    {"noun",
     "Harbour,Garden,River,Summit,Bridge,Meadow,Forest,Island,Journey,Lantern,Compass,Horizon,Valley,Orchard,Signal,"
     "Anchor,Beacon,Canyon,Comet,Desert,Echo,Falcon,Glacier,Harvest,Lagoon,Mosaic,Ocean,Pioneer,Prism,Season,Tide,"
     "Voyage"},
    {"happened",
     "was checked,was updated,was reported,was confirmed,arrived,was sent back,was reviewed,was delayed,was corrected,"
     "was discussed"},
    {"when",
     "this morning,last week,on site,by phone,after a reminder,ahead of time,at short notice,as agreed,on Monday,"
     "without comment"},
    {"remark", "No action is needed.,Please follow up.,Details are attached.,A reply is pending.,This is urgent."},
    {"status", "new,open,active,pending,approved,closed,cancelled"},
    {"category", "standard,basic,premium,special,internal,external,other"},
    {"role", "user,editor,viewer,manager,admin,guest"},
    {"colour", "red,green,blue,yellow,black,white,grey,orange,purple,brown,pink,teal,navy,beige"},
    {"currency", "EUR,USD,GBP,JPY,CHF,CAD,AUD,SEK,NOK,DKK,PLN,INR"},
    {"language", "en,de,fr,es,it,pt,nl,sv,pl,ja,zh,ar"},
    {"unit", "kg,g,m,cm,l,ml,pcs,h"},
    {"extension", "pdf,txt,csv,png,jpg,xml"},
    // The North American plan keeps 555-0100 to 555-0199 for fiction, in each area.
    {"area", "2,3,4,5,6,7,8,9"},
    // RFC 5737 reserves these.
    {"network", "192.0.2,198.51.100,203.0.113"},
    {"year", "2019,2020,2021,2022,2023,2024,2025,2026"},
    {"birthdecade", "195,196,197,198,199"},
    {"month", "01,02,03,04,05,06,07,08,09,10,11,12"},
    {"day", "01,02,03,04,05,06,07,08,09,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28"},
    {"hour", "07,08,09,10,11,12,13,14,15,16,17,18,19,20,21"},
    {"tens", "0,1,2,3,4,5"},
    {"digit", "0,1,2,3,4,5,6,7,8,9"},
    {"nonzero", "1,2,3,4,5,6,7,8,9"},
    {"hex", "0,1,2,3,4,5,6,7,8,9,a,b,c,d,e,f"},
    {"variant", "8,9,a,b"},
    {"capital", "A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q,R,S,T,U,V,W,X,Y,Z"},
};
// clang-format on

}  // namespace

const std::vector<std::string>& wordList(std::string_view name) {
  static const auto lists = [] {
    std::map<std::string_view, std::vector<std::string>> split;
    for (const auto& [key, entries] : namedLists) boost::split(split[key], entries, [](char c) { return c == ','; });
    return split;
  }();
  return lists.at(name);
}

}  // namespace specimen
