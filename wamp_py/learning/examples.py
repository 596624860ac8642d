"""What the sentence model is shown of lasting facts, by topic, and of passing remarks."""

LASTING = {
    "basics": """I'm a Catholic; I'm a woman in my fifties; I'm Norwegian; I'm an introvert;
        I'm fluent in Arabic; I'm six feet tall; I'm a morning person; I'm 52; I'm Maria;
        I'm not a native speaker; I'm gay; I speak Hindi at home; I go to church on Sundays;
        I'm the eldest of five""",
    "home": """I own a cottage in the countryside; We bought an apartment; I drive a Toyota;
        I have a garden; I cycle to the office; I don't have a driving licence;
        Our house has a heat pump; I'm in Ohio; We're in new zealand; I'm in the midlands;
        I'm in toronto; I own a pickup truck; I have an electric car; My car is a 2012 Ford Focus;
        I bought a motorbike; My apartment has no balcony; I share a house with two friends;
        I take the train to work; We sold our house""",
    "family": """I'm a mother of two; My wife teaches at a university; My father passed away;
        My son has autism; We have a labrador; My best friend is called Sam; I'm single;
        We are expecting a baby; I look after my elderly parents; My daughter loves horses;
        My husband is into fishing; My baby is six months old; I have a terrier; I'm a widower;
        We got a hamster; My father has Parkinson's; I split up with my partner""",
    "work": """I'm a software developer; I'm an electrician; I'm a doctor at a hospital;
        I'm a university student; I run my own business; I lead a sales team; I'm a lawyer;
        I joined Google; I'm starting a new job; My boss is called Anna; I'm a photographer;
        I program in Python at work; Our company uses AWS; I have ten years of experience;
        I'm a junior QA tester; I'm the head of marketing; I'm a cashier;
        I was a police officer for ten years; I have a master's in history;
        I do payroll for a school; I got a job at the post office; I changed careers;
        I've been coding for six years; I do shift work; I'm in my final year of college;
        I'm doing a doctorate; I sell insurance; I code in Java;
        I used to be a waiter; I'm at Airbus now;
        I gave up teaching""",
    "health": """I have a bad back; I take medication daily; I have anxiety; I wear glasses;
        I had surgery on my hip; I have insomnia; I use a wheelchair; I'm sober; I'm on statins;
        I take metformin; I broke my ankle in 2015; I get migraines; I get carsick;
        I have a pacemaker; I had cancer five years ago; I'm hard of hearing""",
    "food": """I hate mushrooms; I love Thai food; I drink my coffee black; I avoid sugar;
        I cook for my family every day; I can't stand olives; I started eating meat again;
        I don't like spicy food; I drink tea all day; I stopped eating gluten;
        I'm not a fan of seafood; I can't bear liquorice; I dislike garlic""",
    "interests": """I play the guitar; I play tennis on weekends; I love hiking; I'm a fan of jazz;
        I enjoy reading crime novels; I'm learning French; I knit as a hobby; I'm an Arsenal fan;
        I go to the gym three times a week; I grow vegetables; I volunteer at a charity;
        I'm into video games; I'm new to painting; I'm really into astronomy;
        My hobby is woodworking; I collect stamps; I swim every morning; I support the Lakers;
        I watch a lot of anime; I coach a youth team; I paint miniatures; I took up climbing;
        I've been doing yoga for years""",
    "plans": """I'm training for a triathlon; I'm saving for retirement; I'm writing a book;
        My goal is to lose weight; I'm preparing for the bar exam; I'm building a startup;
        We are planning our wedding; I'm paying off my student loans; I'm renovating our house;
        I'm applying to law school; We are emigrating next year""",
    "preferences": """I use a Mac; I always use dark mode; I like concise explanations;
        I dislike crowds; I'm afraid of heights; I usually go to bed late; I switched to Firefox;
        I learn best from examples; I always book a window seat; I use Notion for everything;
        I'm on Ubuntu; I have an iPhone 13; My computer is a Dell XPS; I never use social media;
        I can't swim; I hate phone calls;
        My browser is Firefox; I'm on Windows; I used to be a night owl""",
}
PASSING = """I have a string and an array; I have a table with three rows; I have a CSV file;
    My function returns null; My script crashes; My test is failing; My build is slow;
    I installed the package; I changed the setting; I clicked the button;
    I added a print statement; I'm using the wrong version; I'm calling the API;
    I'm writing a function; I made a typo; I'm using numpy 1.26; My cat knocked over a glass;
    My neighbour is being loud; My boss emailed; I pasted the text; I have a problem;
    I have an idea; I have a few options; I have a request; I have a call later;
    I have a deadline on Friday; I have a cold; My stomach hurts; I slept badly; I'm in a hurry;
    I'm at the airport; I'm running late; I'm so stressed; I'm excited; I'm kidding; I'm impressed;
    I'm not convinced; I ate a sandwich; I went to the shop; I watched a film;
    I have eggs and rice in the fridge; I'm making dinner; I spilled coffee; I lost my keys;
    My wifi is down; My phone won't charge; My sink is leaking; My order hasn't arrived;
    I like the shorter version; I love the ending; I like option two; I'm writing an email;
    I have 5 apples; We have an equation; I received a message; My friend asked me something;
    My essay is too long; I finished the task; I moved to Node 20; I can't remember the word;
    I can't decide; I'm in the terminal; I'm in bed; I'm in python; I'm on page two;
    I'm on the bus; I'm in town for two days; I'm visiting Paris next week;
    We're staying at a hotel; I'm driving there on Monday; I have an interview on Tuesday;
    I have guests coming; I have a party coming up; I have a job to finish; I only have one onion;
    I don't have any butter; I had pizza for lunch; I burnt the rice; I'm cooking for six;
    I'm thirsty; I'm nervous; I'm so angry; I'm a genius; I'm such a fool; I'm the worst;
    I'm the best; I'm bad at titles; I'm dying here; I'm freezing;
    I'm leaning towards the blue one; I like the blue one; I love the idea; I hate the title;
    I can't find the button; I can't log in; I can't believe how easy; I can't be sure;
    I don't get the joke; I don't care; I don't mind; I don't follow; I don't have time;
    I get a blank page; I get a different result; I get the idea; I got a weird email; I got a 404;
    I got a parking ticket; I never knew; I always forget the syntax; I read an article;
    I walked ten miles yesterday; I played badly; I lost the match; I missed the bus;
    I woke up early; I cut my finger; I have a sore throat; I have a rash; I took a painkiller;
    I ordered a new one; I switched to a for loop; I updated the drivers; I started the server;
    I used the wrong file; I restarted the router; I planted some seeds on Sunday;
    I called the bank; I talked to my manager; I've been waiting for an hour;
    I've been staring at the screen all day; I've done the first part; I'm using a regex;
    I'm working on a slide; I'm reading the docs; I start at nine; I give up; I owe you one;
    I take your point; My budget is 200; My exam is on Monday; My train is late;
    My screen is frozen; My legs are sore; My chart is empty; My kitchen is a mess;
    My boss is annoying; My turn is over; My answer is 12; My server is down; My dog is asleep;
    We have a deal;
    I'm grateful; I'm so lucky; I'm proud of myself; I'm swamped; I have an array of objects;
    I have two columns, id and name; I have flour and sugar; I bought bread and cheese;
    My plant has brown spots"""

# Nouns that follow "my".
LASTING_THINGS = {
    "home": """Toyota Corolla; Volvo; Tesla; Ford; motorbike; campervan; vegetable garden;
        sailboat; solar panels; mortgage""",
    "family": "labrador; spaniel; tortoise; chickens; stepson; in-laws; ex-wife",
    "work": "phd thesis; dissertation; bakery; etsy shop; startup; dental practice",
    "health": """wheelchair; pacemaker; inhaler; glucose monitor; prosthetic leg; depression;
        tinnitus""",
    "interests": "violin; drum kit; aquarium; sewing machine; road bike; podcast; 3d printer",
    "preferences": "MacBook Pro; iPhone 13; Kindle; Nintendo Switch; Canon camera",
}
PASSING_THINGS = """code; function; script; query; app; website; server; database; file; plot;
    table; variable; config; account; essay; email; text; draft; presentation; resume;
    cover letter; notes; homework; exam; question; answer; mistakes; turn; idea; plan; list; order;
    budget; money; bank; taxes; boss; manager; coworker; team; friend; teacher; landlord;
    neighbour; doctor; client; family; phone; laptop; computer; screen; wifi; keys; car; house;
    flat; room; kitchen; oven; sink; door; bed; shirt; shoes; bag; head; hands; knee; back; hair;
    skin; throat; sleep; life; whole life; mind; day; week; time; trip; flight; lunch; cake; dough;
    coffee; plants; job; work; meeting; project; name; birthday; first language; writing; skills;
    workout; diet; options; own; best; side; way; queen; game; story; photos; react component;
    docker container; excel sheet; python version; git branch"""
